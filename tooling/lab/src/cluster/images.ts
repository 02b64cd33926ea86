import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { IMAGE_NAMES, IMAGES, RECIPES } from "../image-recipes.js";
import { run } from "../run.js";
import { readReadyRecord } from "../state.js";
import { clusterFile } from "./paths.js";

export const PAUSE_IMAGE = "docker.io/paddock-lab/pause:latest";

function configOf(settings: string[]): object {
  const argumentsOf = (instruction: string): string[] =>
    settings.filter((line) => line.startsWith(`${instruction} `)).map((line) => line.slice(instruction.length + 1));
  return { Env: argumentsOf("ENV"), Cmd: JSON.parse(argumentsOf("CMD")[0] ?? "[]") };
}

/** Packs one layer in the format of `docker save`. */
async function pack(name: string, reference: string, layer: string, config: object): Promise<void> {
  const folder = clusterFile(`images/${name}`);
  mkdirSync(folder, { recursive: true });
  const [digest] = (await run(["sha256sum", layer])).split(" ");
  const architecture = process.arch === "x64" ? "amd64" : process.arch;
  const rootfs = { type: "layers", diff_ids: [`sha256:${digest}`] };
  writeFileSync(`${folder}/config.json`, JSON.stringify({ architecture, os: "linux", config, rootfs }));
  const manifest = [{ Config: "config.json", RepoTags: [reference], Layers: ["layer.tar"] }];
  writeFileSync(`${folder}/manifest.json`, JSON.stringify(manifest));
  symlinkSync(layer, `${folder}/layer.tar`);
  await run(["tar", "-chf", `${folder}.tar`, "-C", folder, "manifest.json", "config.json", "layer.tar"]);
  rmSync(folder, { recursive: true });
}

/** Leaves the lab's images where node.sh imports them. */
export async function packImages(): Promise<void> {
  const { tarballs } = readReadyRecord();
  await Promise.all([
    pack("pause", PAUSE_IMAGE, tarballs.busybox, { Entrypoint: ["/bin/sleep", "2147483647"] }),
    ...IMAGE_NAMES.map((name) => pack(name, IMAGES[name], tarballs[name], configOf(RECIPES[name].settings))),
  ]);
}
