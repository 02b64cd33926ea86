import { resolve } from "node:path";
import { PaddockError } from "@paddock/core/provider";
import { buildImage } from "../engine/build.js";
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

/** Never pulled: a registry may have a stranger's image of that name. */
async function findSnapshot(engine: Engine, name: string): Promise<Image> {
  const image = await inspectImage(engine, name);
  if (image && isSnapshot(image)) return image;
  const wayOut = "One that was not kept ends with its process. For an image, use setup.image";
  throw new PaddockError("image_not_found", `setup.snapshot: this engine has no snapshot ${name}. ${wayOut}`);
}

export async function resolveImage(
  engine: Engine,
  { setup, platform }: DockerParams,
  { signal, reportProgress }: ImageOptions,
): Promise<BuiltImage> {
  const options = { signal, reportProgress, platform: platform || undefined };
  if (setup.image) return { reference: setup.image, image: await ensureImage(engine, setup.image, options) };
  if (setup.snapshot) return { reference: setup.snapshot, image: await findSnapshot(engine, setup.snapshot) };
  const dockerfile = resolve(setup.dockerfile ?? "");
  const folder = resolve(setup.build_context ?? `${dockerfile}/..`);
  return buildImage(engine, await readBuildSource(dockerfile, folder, signal), options);
}
