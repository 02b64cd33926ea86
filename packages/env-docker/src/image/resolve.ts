import { createHash } from "node:crypto";
import { hostname } from "node:os";
import { resolve } from "node:path";
import {
  MAIN_SERVICE,
  onAbort,
  PaddockError,
  type ServiceParams,
  sizeSchema,
  startTimer,
} from "@paddock/core/provider";
import { type BuildOptions, buildImage } from "../engine/build.js";
import { DEFAULT_BUILT_IMAGES_LIMIT, type Retention } from "../engine/image-eviction.js";
import { holdImage } from "../engine/image-holds.js";
import {
  type BuiltImage,
  type Engine,
  ensureImage,
  type Image,
  type ImageOptions,
  inspectImage,
} from "../engine/index.js";
import type { DockerParams } from "../options.js";
import { readBuildSource } from "./build-context.js";
import { isSnapshot } from "./snapshot-store.js";

/** A snapshot is never pulled, because a registry could have an unrelated image of that name. */
async function findSnapshot(engine: Engine, name: string): Promise<Image> {
  const image = await inspectImage(engine, name);
  if (image && isSnapshot(image)) return image;
  const wayOut =
    "A snapshot without keep is removed when the process that took it exits. For an image, use setup.image";
  throw new PaddockError("image_not_found", `setup.snapshot: this engine has no snapshot ${name}. ${wayOut}`);
}

/** `inputs` identify a Dockerfile, and stay the same when its content changes. */
function retentionOf(inputs: unknown[], limit: string | -1 = DEFAULT_BUILT_IMAGES_LIMIT): Retention {
  // Several machines may share an engine, and have different files at one path.
  const origin = createHash("sha256").update(JSON.stringify([hostname(), ...inputs]));
  const limitBytes = Number(limit) === -1 ? Number.POSITIVE_INFINITY : sizeSchema.parse(limit) * 2 ** 20;
  return { origin: origin.digest("hex").slice(0, 24), limitBytes };
}

/** Where an image comes from: the session's `setup`, or one of its services. */
export type ImageSource = Pick<DockerParams["setup"], "snapshot"> &
  Pick<ServiceParams, "image" | "dockerfile" | "build_context" | "build_args" | "build_target" | "platform">;

type ImageParams = Pick<DockerParams, "setup"> & Partial<Pick<DockerParams, "platform" | "built_images_limit">>;

async function findImage(
  engine: Engine,
  params: ImageParams,
  setup: ImageSource,
  options: BuildOptions,
): Promise<BuiltImage> {
  if (setup.image) {
    // It may name an image that Paddock built.
    if (options.heldUntil) await holdImage(engine, setup.image, options.heldUntil);
    return { reference: setup.image, image: await ensureImage(engine, setup.image, options) };
  }
  if (setup.snapshot) return { reference: setup.snapshot, image: await findSnapshot(engine, setup.snapshot) };
  const dockerfile = resolve(setup.dockerfile ?? "");
  const folder = resolve(setup.build_context ?? `${dockerfile}/..`);
  const { build_args: buildArguments, build_target: target } = setup;
  // Services that are built from one Dockerfile in different ways must not replace each other's images.
  const choices = buildArguments || target ? [buildArguments, target] : [];
  const retention = retentionOf([dockerfile, folder, options.platform, ...choices], params.built_images_limit);
  const source = await readBuildSource(dockerfile, folder, options.signal);
  return buildImage(engine, source, { ...options, retention, buildArguments, target });
}

export interface ResolvedImage extends BuiltImage {
  /**
   * Call this once the container exists. Until then, no build in this process evicts the image. The hold also ends when
   * the signal aborts or the open times out.
   */
  release(): void;
}

export async function resolveImage(
  engine: Engine,
  params: ImageParams,
  { signal, reportProgress }: ImageOptions,
  source: ImageSource = { ...params.setup.services?.[MAIN_SERVICE], ...params.setup, platform: params.platform },
): Promise<ResolvedImage> {
  const hold = new AbortController();
  const release = (): void => hold.abort();
  const stopTimer = startTimer(params.setup.build_timeout_seconds * 1000, release, { holdsProcess: false });
  onAbort(hold.signal, stopTimer);
  onAbort(hold.signal, onAbort(signal, release));
  try {
    const options = { signal, reportProgress, platform: source.platform || undefined, heldUntil: hold.signal };
    return { ...(await findImage(engine, params, source, options)), release };
  } catch (error) {
    release();
    throw error;
  }
}
