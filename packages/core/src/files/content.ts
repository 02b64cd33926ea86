import { constants } from "node:buffer";
import { raceAbort } from "../async.js";
import type { InputData } from "../contract/commands.js";
import type { ReadFileOptions, WriteFileOptions } from "../contract/files.js";
import { checkOptions, inputDataSchema, resolvePath } from "../session/call-options.js";
import type { CommandHost } from "../session/command-host.js";
import { inlineIfShort } from "../session/input.js";
import { textOf } from "../session/output-collector.js";
import { parseStrict } from "../spec/parse-strict.js";
import { EXIT, fileError, readFileCommand, runFileCommand } from "./file-command.js";

const DEFAULT_MAX_READ_BYTES = 256 * 1024 * 1024;

/** A pipe or a device could block the call for ever. */
const REGULAR_FILE = `[ ! -d "$p" ] || exit ${EXIT.folder}; [ -f "$p" ] || exit ${EXIT.special}`;

export const READ_SCRIPT = `[ -e "$p" ] || missing; ${REGULAR_FILE}; [ -r "$p" ] || exit ${EXIT.denied}; exec cat "$p"`;

/** The mode is set before the content is there to be read. Only its owner may, which is tried before any is lost. */
export const WRITE_SCRIPT = `if [ -e "$p" ]; then ${REGULAR_FILE}
  [ -w "$p" ] && { [ -z "$2" ] || chmod u+w "$p"; } || exit ${EXIT.denied}
else make_parents; fi
exec >"$p"; [ -z "$2" ] || chmod "$2" "$p" || exit 1; input`;

export async function writeFile(
  host: CommandHost,
  name: string,
  data: InputData,
  options: WriteFileOptions,
  script = WRITE_SCRIPT,
): Promise<void> {
  checkOptions("writeFile", options);
  parseStrict(inputDataSchema, data, "The data of writeFile");
  const path = resolvePath(host.driver.workdir, name);
  if (name.endsWith("/")) throw fileError("is_directory", "write", name, "a path that ends with / names a folder");
  const input = await raceAbort(raceAbort(inlineIfShort(data), options.signal), host.lifecycle.signal);
  const more = [options.mode?.toString(8) ?? ""];
  await runFileCommand(host, { ...options, action: "write", path, script, more, input });
}

export function readFile(
  host: CommandHost,
  name: string,
  options: ReadFileOptions,
  ceilingBytes = constants.MAX_LENGTH,
): Promise<Uint8Array> {
  checkOptions("readFile", options);
  const path = resolvePath(host.driver.workdir, name);
  const maxBytes = Math.min(options.maxBytes ?? DEFAULT_MAX_READ_BYTES, ceilingBytes);
  return readFileCommand(host, { ...options, action: "read", path, script: READ_SCRIPT }, maxBytes);
}

export async function readText(host: CommandHost, name: string, options: ReadFileOptions): Promise<string> {
  return textOf(await readFile(host, name, options, constants.MAX_STRING_LENGTH));
}
