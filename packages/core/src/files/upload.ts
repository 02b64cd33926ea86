import { createReadStream } from "node:fs";
import { lstat, readlink } from "node:fs/promises";
import type { FileOptions } from "../contract/files.js";
import { checkOptions, checkPath, resolvePath } from "../session/call-options.js";
import type { CommandHost } from "../session/command-host.js";
import { inlineIfShort } from "../session/input.js";
import { WRITE_SCRIPT, writeFile } from "./content.js";
import { EXIT, fileError, runFileCommand } from "./file-command.js";
import { toLocalError } from "./local-error.js";
import { packTree, READ_CHUNK_BYTES } from "./pack-tree.js";

/** A folder that exists keeps its own mode. `-o` gives the files to the user who unpacks them. */
const TREE_SCRIPT = `made=; [ -e "$p" ] || { make_parents; mkdir -p "$p" || exit 1; made=1; }
enter; [ -w . ] || exit ${EXIT.denied}
input | tar -xpof - || exit 1
[ -z "$made" ] || chmod "$2" "$p"`;

/** A copy takes the place of a link to a file. It does not write through it. */
const FILE_SCRIPT = `[ ! -L "$p" ] || [ -d "$p" ] || rm -f "$p" || exit ${EXIT.denied}\n${WRITE_SCRIPT}`;

const LINK_SCRIPT = `[ -L "$p" ] || [ ! -d "$p" ] || exit ${EXIT.folder}
make_parents; rm -f "$p" && exec ln -s -- "$2" "$p"`;

export async function upload(
  host: CommandHost,
  localPath: string,
  remoteName: string,
  options: FileOptions,
): Promise<void> {
  checkOptions("upload", options);
  checkPath(localPath);
  const command = { ...options, action: "upload to", path: resolvePath(host.driver.workdir, remoteName) };
  try {
    const stats = await lstat(localPath);
    const mode = stats.mode & 0o777;
    if (stats.isFile()) {
      const content = createReadStream(localPath, { highWaterMark: READ_CHUNK_BYTES });
      await writeFile(host, remoteName, content, { ...options, mode }, FILE_SCRIPT).finally(() => content.destroy());
    } else if (stats.isDirectory()) {
      const input = await inlineIfShort(packTree(localPath));
      await runFileCommand(host, { ...command, script: TREE_SCRIPT, more: [mode.toString(8)], input });
    } else if (stats.isSymbolicLink()) {
      await runFileCommand(host, { ...command, script: LINK_SCRIPT, more: [await readlink(localPath)] });
    } else {
      throw fileError("io_error", "upload", localPath, "it is not a file, a folder or a link");
    }
  } catch (error) {
    throw toLocalError(error, "read the upload");
  }
}
