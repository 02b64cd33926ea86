import { createHash } from "node:crypto";
import { Readable } from "node:stream";
import { isPaddockError, LABELS, PaddockError } from "@paddock/core/provider";
import type Docker from "dockerode";
import { pack } from "tar-stream";
import { buildLogLines } from "./build-log.js";
import { createClient } from "./client.js";
import { readDockerfile, refuseUnreadSyntax } from "./dockerfile.js";
import type { Engine } from "./engine.js";
import { engineError } from "./errors.js";
import { ensureImage, type Image, type ImageOptions, inspectImage } from "./images.js";
import { failureIn, readProgress } from "./progress.js";
import { SharedWork, type WorkContext } from "./shared-work.js";

const QUOTED_LOG_LINES = 20;
const MAX_LINE_LENGTH = 500;

export interface BuildSource {
  /** The image's name, without a tag. */
  repository: string;
  /** What errors call the Dockerfile. */
  name: string;
  dockerfile: string;
  /** Its path within the archive. */
  dockerfilePath: string;
  /** Equal for equal content. */
  digest: string;
  openArchive(): Readable;
  usesClassicBuilder?: boolean;
  warning?: string | undefined;
}

export interface BuiltImage {
  reference: string;
  image: Image;
}

const builds = new SharedWork<Image>();

async function runBuild(engine: Engine, source: BuildSource, options: Docker.ImageBuildOptions, work: WorkContext) {
  // A client of its own, because nothing else ends BuildKit's session after a failure.
  const { docker, disconnect } = createClient(engine.address, engine.apiVersion);
  const archive = source.openArchive();
  const log: string[] = [];
  try {
    const builder = engine.product === "Docker" && !source.usesClassicBuilder ? ({ version: "2" } as const) : {};
    const answer = await docker.buildImage(archive, { ...options, ...builder, abortSignal: work.signal });
    for await (const message of readProgress(answer)) {
      const failure = failureIn(message);
      if (failure)
        throw new PaddockError("build_failed", [`${source.name} failed to build: ${failure}`, ...log].join("\n"));
      for (const line of buildLogLines(message)) {
        const text = line.slice(0, MAX_LINE_LENGTH);
        if (text === log.at(-1)) continue;
        if (log.push(text) > QUOTED_LOG_LINES) log.shift();
        work.reportProgress({ kind: "build", message: text });
      }
    }
  } catch (error) {
    throw isPaddockError(archive.errored)
      ? archive.errored
      : engineError(error, `build ${source.name}`, "build_failed");
  } finally {
    archive.destroy();
    disconnect();
  }
}

/** Builds a content once: the image is named after it, and sessions that wait at the same time share the build. */
export async function buildImage(engine: Engine, source: BuildSource, options: ImageOptions): Promise<BuiltImage> {
  const { platform } = options;
  const facts = await readDockerfile(source.dockerfile);
  refuseUnreadSyntax(engine, facts, source.name);
  // Pulled here, each with its own registry's login. Their ids are part of the content.
  const bases = await Promise.all(
    facts.images.map(({ reference, platform: own = platform, isFrontend }) =>
      ensureImage(engine, reference, { ...options, platform: isFrontend ? undefined : own }),
    ),
  );
  const content = JSON.stringify([source.digest, platform, bases.map((base) => base.Id)]);
  const reference = `${source.repository}:${createHash("sha256").update(content).digest("hex").slice(0, 24)}`;
  const image = await builds.join(`${engine.address.host} ${reference}`, options, async (work) => {
    const existing = await inspectImage(engine, reference);
    if (existing) return existing;
    if (source.warning) work.reportProgress({ kind: "warning", message: source.warning });
    const labels = { [LABELS.managed]: "true" };
    const settings = { t: reference, dockerfile: source.dockerfilePath, labels, forcerm: true };
    await runBuild(engine, source, { ...settings, ...(platform && { platform }) }, work);
    const built = await inspectImage(engine, reference);
    if (!built) throw new PaddockError("build_failed", `The build of ${source.name} ended with no image`);
    return built;
  });
  return { reference, image };
}

/** `files` maps paths to contents, and has a `Dockerfile`. */
export function buildImageFromFiles(
  engine: Engine,
  repository: string,
  files: { Dockerfile: string } & Record<string, string | Buffer>,
  options: ImageOptions = {},
): Promise<BuiltImage> {
  const hash = createHash("sha256");
  for (const [name, data] of Object.entries(files)) hash.update(`${name}\0${Buffer.byteLength(data)}\0`).update(data);
  const openArchive = (): Readable => {
    const archive = pack();
    for (const [name, data] of Object.entries(files)) archive.entry({ name, mode: 0o644 }, data);
    archive.finalize();
    return Readable.from(archive, { objectMode: false });
  };
  const dockerfile = {
    name: `The Dockerfile of ${repository}`,
    dockerfile: files.Dockerfile,
    dockerfilePath: "Dockerfile",
  };
  return buildImage(engine, { ...dockerfile, repository, digest: hash.digest("hex"), openArchive }, options);
}
