import { resolve } from "node:path";
import { buildImage } from "../engine/build.js";
import { type BuiltImage, type Engine, ensureImage, type ImageOptions } from "../engine/index.js";
import type { DockerParams } from "../options.js";
import { readBuildSource } from "./build-context.js";

export async function resolveImage(
  engine: Engine,
  { setup, platform }: DockerParams,
  { signal, reportProgress }: ImageOptions,
): Promise<BuiltImage> {
  const options = { signal, reportProgress, platform: platform || undefined };
  if (setup.image) return { reference: setup.image, image: await ensureImage(engine, setup.image, options) };
  const dockerfile = resolve(setup.dockerfile ?? "");
  const folder = resolve(setup.build_context ?? `${dockerfile}/..`);
  return buildImage(engine, await readBuildSource(dockerfile, folder, signal), options);
}
