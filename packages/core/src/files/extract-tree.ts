import { createWriteStream, type Stats } from "node:fs";
import { chmod, link, lstat, mkdir, symlink, unlink, utimes } from "node:fs/promises";
import { join, posix } from "node:path";
import { pipeline } from "node:stream/promises";
import picomatch from "picomatch";
import { extract } from "tar-stream";
import { messageOf, PaddockError } from "../errors.js";

const MAX_ENTRIES = 1_000_000;
const MAX_NAME_LENGTH = 4096;
/** No set-id bit comes out of a sandbox. */
const KEPT_MODE_BITS = 0o777;

export interface FileTarget {
  localPath: string;
  mode: number;
  maxBytes: number;
}

export interface ExtractOptions {
  maxBytes: number;
  exclude: readonly string[];
  /** For a hard link to an excluded file: an archive holds the content once, under the name that came first. */
  fetchFile(name: string, target: FileTarget): Promise<void>;
}

interface EntryHeader {
  name: string;
  type?: string | null;
  size?: number;
  mode?: number;
  mtime?: Date;
  linkname?: string | null;
}

function unsafe(name: string, reason: string): PaddockError {
  const quoted = JSON.stringify(name.slice(0, 200));
  return new PaddockError("unsafe_archive", `The sandbox sent an archive whose entry ${quoted} ${reason}`);
}

/** The entry's path below the destination, which itself is `.`. */
function relativeName(name: string): string {
  if (name.length > MAX_NAME_LENGTH || name.includes("\0")) throw unsafe(name, "has no valid name");
  if (name.startsWith("/") || name.split("/").includes("..")) throw unsafe(name, "lies outside the destination");
  return posix.normalize(name).replace(/\/$/, "");
}

export function lstatIfAny(path: string): Promise<Stats | undefined> {
  return lstat(path).catch((error: NodeJS.ErrnoException) =>
    error.code === "ENOENT" ? undefined : Promise.reject(error),
  );
}

/** Writes entries only into folders that it has seen to be real. A folder is never replaced, so that stays true. */
class TreeWriter {
  private readonly realFolders = new Set(["."]);
  private readonly folderModes = new Map<string, number>();
  private readonly files = new Set<string>();

  constructor(private readonly root: string) {}

  async write(name: string, header: EntryHeader, content: AsyncIterable<unknown>): Promise<void> {
    const mode = (header.mode ?? 0) & KEPT_MODE_BITS;
    if (header.type === "directory") {
      if (!this.realFolders.has(name)) await this.makeFolder(name, await this.clear(name, true));
      this.folderModes.set(name, mode);
    } else if (header.type === "symlink") {
      if (!header.linkname || header.linkname.includes("\0")) throw unsafe(name, "is a link with no valid target");
      await symlink(header.linkname, await this.clear(name));
    } else if (header.type === "link") {
      const target = relativeName(header.linkname ?? "");
      const path = await this.clear(name);
      const isOwnFile = this.files.has(target) && (await lstatIfAny(join(this.root, target)))?.isFile();
      if (!isOwnFile) throw unsafe(name, "is a hard link to a file that is not in the copy");
      await link(join(this.root, target), path);
    } else if (header.type === "file" || header.type === "contiguous-file") {
      const path = await this.clear(name);
      await pipeline(content, createWriteStream(path, { flags: "wx", mode: 0o600 }));
      await chmod(path, mode);
      if (Number.isFinite(header.mtime?.getTime())) await utimes(path, new Date(), header.mtime as Date);
      this.files.add(name);
    }
  }

  /** Last and deepest first, since a folder may be read-only. The destination's own mode is the caller's to set. */
  async finish(): Promise<void> {
    const deepestFirst = [...this.folderModes].sort(([left], [right]) => right.length - left.length);
    for (const [name, mode] of deepestFirst) if (name !== ".") await chmod(join(this.root, name), mode);
  }

  private async makeFolder(name: string, path: string): Promise<void> {
    await mkdir(path, { recursive: true });
    this.realFolders.add(name);
  }

  private async ensureFolder(name: string, entryName: string): Promise<void> {
    if (this.realFolders.has(name)) return;
    await this.ensureFolder(posix.dirname(name), entryName);
    const path = join(this.root, name);
    if ((await lstatIfAny(path))?.isDirectory() === false) throw unsafe(entryName, "lies behind a link or a file");
    await this.makeFolder(name, path);
  }

  /** Makes way for an entry, and returns its path. */
  async clear(name: string, isFolder = false): Promise<string> {
    await this.ensureFolder(posix.dirname(name), name);
    const path = join(this.root, name);
    const present = await lstatIfAny(path);
    if (present?.isDirectory() === false) await unlink(path);
    else if (present && !isFolder) {
      throw new PaddockError("is_directory", `Cannot download to ${JSON.stringify(path)}: it is a folder`);
    }
    return path;
  }
}

/** Unpacks a hostile tar stream into a folder that exists. Devices, pipes and sockets are left out. */
export async function extractTree(
  archive: AsyncIterable<unknown>,
  root: string,
  options: ExtractOptions,
): Promise<void> {
  const globs = options.exclude.map((glob) => (glob.startsWith("/") ? "" : "**/") + glob.replace(/^\.?\/|\/$/g, ""));
  const isExcluded = picomatch([...globs, ...globs.map((glob) => `${glob}/**`)], { dot: true });
  const writer = new TreeWriter(root);
  const entries = extract();
  const feeding = pipeline(archive, entries as unknown as NodeJS.WritableStream);
  // Its failure also fails the loop below.
  feeding.catch(() => {});
  const modesOfMissing = new Map<string, number>();
  let [entryCount, sizeBytes] = [0, 0];
  try {
    for await (const entry of entries) {
      const name = relativeName(entry.header.name);
      if (!isExcluded(name)) {
        sizeBytes += entry.header.size ?? 0;
        if (++entryCount > MAX_ENTRIES || !(sizeBytes <= options.maxBytes)) {
          const limits = `${options.maxBytes} bytes and ${MAX_ENTRIES} entries`;
          throw new PaddockError("too_large", `The download is past the limit of ${limits}`);
        }
        const { type, linkname, mode = 0 } = entry.header;
        if (type === "link" && isExcluded(relativeName(linkname ?? ""))) modesOfMissing.set(name, mode);
        else await writer.write(name, entry.header, entry);
      }
      entry.resume();
    }
    await feeding;
  } catch (error) {
    if (error instanceof PaddockError || (error instanceof Error && "syscall" in error)) throw error;
    throw new PaddockError("io_error", `The sandbox sent a damaged archive: ${messageOf(error)}`, { cause: error });
  }
  for (const [name, mode] of modesOfMissing) {
    const localPath = await writer.clear(name);
    await options.fetchFile(name, { localPath, mode: mode & KEPT_MODE_BITS, maxBytes: options.maxBytes - sizeBytes });
    sizeBytes += (await lstat(localPath)).size;
  }
  await writer.finish();
}
