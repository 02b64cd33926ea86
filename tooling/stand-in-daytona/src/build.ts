import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { CreateBuildInfo } from "@daytona/api-client";
import type { Container, ContainerParams } from "@paddock/stand-in-kit";
import { list } from "tar";
import type { Account } from "./account.js";

/** Such a Dockerfile adds no layer, so its image can be started as it is. */
const PLAIN_IMAGE = /^FROM (\S+)\n(?:USER (\S+)\n)?(?:ENTRYPOINT \["sleep", "infinity"\]\n|#.*\n)?$/;

interface ContextFile {
  name: string;
  mode: number | undefined;
  pieces: Buffer[];
}

/** As on Daytona, folders are dropped, and a link becomes an empty file. */
function filesOf(archive: Buffer | undefined): ContextFile[] {
  if (!archive) throw new Error("The build context was never uploaded");
  const files: ContextFile[] = [];
  const parser = list({
    sync: true,
    onReadEntry(entry) {
      const file: ContextFile = { name: entry.path, mode: entry.mode, pieces: [] };
      if (entry.type !== "Directory") files.push(file);
      entry.on("data", (piece) => file.pieces.push(piece));
    },
  });
  parser.end(archive);
  return files;
}

/**
 * The last ENTRYPOINT in the text wins, even in a comment, and an empty one stands for the image's own. The lab's base
 * images have none. Only the JSON form is read here.
 */
export function entrypointOf({ dockerfileContent: text }: CreateBuildInfo): string[] {
  const last = (pattern: RegExp): string[] | undefined => JSON.parse([...text.matchAll(pattern)].at(-1)?.[1] ?? "null");
  const named = last(/ENTRYPOINT\s+(\[.*\])/g) ?? ["sleep", "infinity"];
  return named.length > 0 ? named : (last(/^ENTRYPOINT\s+(\[.*\])/gm) ?? []);
}

export function buildAndStart(account: Account, build: CreateBuildInfo, params: ContainerParams): Promise<Container> {
  const { dockerfileContent, contextHashes = [] } = build;
  const [, image, user] = PLAIN_IMAGE.exec(dockerfileContent) ?? [];
  if (image) return account.containers.open({ ...params, user, setup: { image } });
  const files = contextHashes.flatMap((hash) =>
    filesOf(account.objects.get(`${account.organizationId}/${hash}/context.tar`)),
  );
  // A file of that name in the context takes the place of the Dockerfile that was sent.
  const own = files.find(({ name }) => join(name) === "Dockerfile");
  const text = own ? Buffer.concat(own.pieces).toString() : dockerfileContent;
  return account.containers.openFromDockerfile(text, params, async (folder) => {
    for (const { name, mode, pieces } of files) {
      const path = join(folder, join("/", name));
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, Buffer.concat(pieces), { mode });
    }
  });
}
