import { createHash } from "node:crypto";
import { Readable } from "node:stream";
import { isPaddockError, LABELS, PaddockError } from "@paddock/core/provider";
import type Docker from "dockerode";
import { pack } from "tar-stream";
import { createClient } from "./client.js";
import { readDockerfile, refuseUnreadSyntax } from "./dockerfile.js";
import type { Engine } from "./engine.js";
import { engineError } from "./errors.js";
import { ensureImage, type Image, type ImageOptions, inspectImage } from "./images.js";
import { failureIn, type ProgressMessage, readProgress } from "./progress.js";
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
}

export interface BuiltImage {
  reference: string;
  image: Image;
}

const builds = new SharedWork<Image>();

/** dockerode decodes BuildKit's messages, but keeps all that it has read, so it gets one at a time. */
function linesOf(docker: Docker, message: ProgressMessage): Promise<string[]> {
  type Follow = (input: Readable, done: (error: Error | null, events: ProgressMessage[]) => void) => void;
  const { followProgress } = docker as unknown as { followProgress: Follow };
  return new Promise((resolve, reject) => {
    followProgress(Readable.from([`${JSON.stringify(message)}\n`]), (error, events) => {
      if (error) reject(error);
      else resolve(events.flatMap(({ stream = "" }) => stream.split(/[\r\n]+/)).filter((line) => line.trim()));
    });
  });
}

async function runBuild(engine: Engine, source: BuildSource, options: Docker.ImageBuildOptions, work: WorkContext) {
  // A client of its own, because nothing else ends BuildKit's session after a failure.
  const { docker, disconnect } = createClient(engine.address, engine.apiVersion);
  const archive = source.openArchive();
  const log: string[] = [];
  try {
    const builder = engine.product === "Docker" ? ({ version: "2" } as const) : {};
    const answer = await docker.buildImage(archive, { ...options, ...builder, abortSignal: work.signal });
    for await (const message of readProgress(answer)) {
      const failure = failureIn(message);
      if (failure)
        throw new PaddockError("build_failed", [`${source.name} failed to build: ${failure}`, ...log].join("\n"));
      for (const line of await linesOf(docker, message)) {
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
