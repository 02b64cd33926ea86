import { createHash } from "node:crypto";
import { chmod, mkdir, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { listenOnLoopback } from "@paddock/stand-in-kit";
import { ServerError, Status } from "nice-grpc";
import { found, type Id, newId } from "./wire.js";

const MAX_INLINE_BYTES = 4 * 2 ** 20;

interface MountFile {
  name: string;
  sha256: string;
  mode: number;
}

/** Build contexts: files by their digest, and the blob store that the large ones come through. */
export class Mounts {
  private readonly contents = new Map<string, Buffer>();
  private readonly blobs = new Map<string, Buffer>();
  private readonly mounts = new Map<string, MountFile[]>();
  private readonly store = createServer(async (request, response) => {
    const data = await buffer(request);
    const isWhole = request.headers["content-md5"] === createHash("md5").update(data).digest("base64");
    if (isWhole) this.blobs.set(request.url?.slice(1) ?? "", data);
    response.writeHead(isWhole ? 200 : 400).end();
  });
  private readonly storeUrl = listenOnLoopback(this.store);

  readonly calls = {
    BlobCreate: async () => {
      const id = newId("bl");
      return { id, uploadUrl: `${await this.storeUrl}/${id}` };
    },
    MountPutFile: ({ sha256, data, blobId }: { sha256: string; data?: Buffer; blobId?: string }) => {
      if (data && data.length >= MAX_INLINE_BYTES) throw new ServerError(Status.INVALID_ARGUMENT, "Send it as a blob");
      const content = blobId ? this.blobs.get(blobId) : data;
      if (content) this.contents.set(createHash("sha256").update(content).digest("hex"), content);
      return { exists: this.contents.has(sha256) };
    },
    MountGetOrCreate: ({ files }: { files: MountFile[] }): Id => {
      const id = `mo-${createHash("sha256").update(JSON.stringify(files)).digest("hex")}`;
      this.mounts.set(id, files);
      return { id };
    },
  };

  async writeTo(folder: string, id: string): Promise<void> {
    for (const { name, sha256, mode } of found(this.mounts.get(id), "Mount")) {
      const path = join(folder, join("/", name));
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, found(this.contents.get(sha256), name));
      await chmod(path, mode);
    }
  }

  close(): void {
    this.store.close().closeAllConnections();
  }
}
