import { constants } from "node:fs";
import type { FileEntry, FileOptions, FileStat, FileType, RemoveOptions } from "../contract/files.js";
import { isPaddockError } from "../errors.js";
import { checkOptions, resolvePath } from "../session/call-options.js";
import type { CommandHost } from "../session/command-host.js";
import { textOf } from "../session/output-collector.js";
import { EXIT, fileError, readFileCommand, runFileCommand } from "./file-command.js";

const MAX_STAT_BYTES = 64 * 1024;
const MAX_LIST_BYTES = 64 * 1024 * 1024;

const EXISTS = `[ -e "$p" ] || [ -L "$p" ] || missing`;

/** The second spelling is that of BSD and macOS. */
const STAT_SCRIPT = `${EXISTS}
stat -c '%f %s %Y' "$p" 2>/dev/null || stat -f '%Xp %z %m' "$p" || exit 1
[ ! -L "$p" ] || exec readlink -n "$p"`;

const LIST_SCRIPT = `enter
for name in * .[!.]* ..?*; do
  if [ -L "$name" ]; then type=l; elif [ -d "$name" ]; then type=d; elif [ -f "$name" ]; then type=f
  elif [ -e "$name" ]; then type=o; else continue; fi
  printf '%s%s/' "$type" "$name"
done`;

const REMOVE_SCRIPT = `${EXISTS}
[ -n "$2" ] || [ -L "$p" ] || [ ! -d "$p" ] || exit ${EXIT.folder}
[ -w "\${p%/*}/" ] || exit ${EXIT.denied}
exec rm -rf "$p"`;

const TYPE_BY_LETTER: Record<string, FileType> = { l: "symlink", d: "directory", f: "file" };
const TYPE_BY_BITS: Record<number, FileType> = {
  [constants.S_IFLNK]: "symlink",
  [constants.S_IFDIR]: "directory",
  [constants.S_IFREG]: "file",
};

export async function stat(host: CommandHost, name: string, options: FileOptions): Promise<FileStat> {
  checkOptions("stat", options);
  const path = resolvePath(host.driver.workdir, name);
  const reply = await readFileCommand(host, { ...options, action: "stat", path, script: STAT_SCRIPT }, MAX_STAT_BYTES);
  const [, bits, size, modifiedAtSeconds, linkTarget] = /^([0-9a-f]+) (\d+) (-?\d+)\n(.*)$/is.exec(textOf(reply)) ?? [];
  if (bits === undefined) throw fileError("io_error", "stat", path, "the sandbox's stat gave no usable answer");
  const mode = Number.parseInt(bits, 16);
  const type = TYPE_BY_BITS[mode & constants.S_IFMT] ?? "other";
  return {
    type,
    sizeBytes: Number(size),
    mode: mode & 0o7777,
    modifiedAtMs: Number(modifiedAtSeconds) * 1000,
    ...(type === "symlink" && { linkTarget }),
  };
}

export async function list(host: CommandHost, name: string, options: FileOptions): Promise<FileEntry[]> {
  checkOptions("list", options);
  const path = resolvePath(host.driver.workdir, name);
  const reply = await readFileCommand(host, { ...options, action: "list", path, script: LIST_SCRIPT }, MAX_LIST_BYTES);
  // No name that comes back can hold a slash or be "..", so a caller may join it to a path.
  return textOf(reply)
    .split("/")
    .map((entry): FileEntry => ({ name: entry.slice(1), type: TYPE_BY_LETTER[entry.charAt(0)] ?? "other" }))
    .filter((entry) => !["", ".", ".."].includes(entry.name))
    .sort((left, right) => (left.name < right.name ? -1 : 1));
}

export async function remove(host: CommandHost, name: string, options: RemoveOptions): Promise<void> {
  checkOptions("remove", options);
  const path = resolvePath(host.driver.workdir, name);
  if (path === "/") throw fileError("invalid_spec", "remove", path, "it is the root");
  const more = [options.recursive ? "recursive" : ""];
  try {
    await runFileCommand(host, { ...options, action: "remove", path, script: REMOVE_SCRIPT, more });
  } catch (error) {
    if (!options.force || !isPaddockError(error, "file_not_found")) throw error;
  }
}
