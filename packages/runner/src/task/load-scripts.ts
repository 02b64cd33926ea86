import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { TaskError } from "../task-error.js";
import { findEntry, readTaskFile } from "./task-files.js";

const MAX_SCRIPT_MEBIBYTES = 64;

/** A task's `tests` or `solution`. */
export interface ScriptFolder {
  hostDir: string;
  /** The script that is run. */
  entry: string;
  hasShebang: boolean;
  /** Scripts that were saved on Windows, by name, as a shell can run them. */
  repaired: Map<string, Buffer>;
}

/** Works on bytes, because a script may hold text in any encoding. */
function withUnixLines(script: Buffer): Buffer {
  const text = script.toString("latin1").replace(/^\xef\xbb\xbf/, "");
  return Buffer.from(text.replaceAll(text.includes("\n") ? "\r\n" : "\r", "\n"), "latin1");
}

export async function loadScripts(taskDir: string, folder: string, entry: string): Promise<ScriptFolder> {
  const repaired = new Map<string, Buffer>();
  const read = async (name: string): Promise<Buffer> => {
    const saved = await readTaskFile(taskDir, join(folder, name), MAX_SCRIPT_MEBIBYTES);
    const runnable = withUnixLines(saved);
    if (!runnable.equals(saved)) repaired.set(name, runnable);
    return runnable;
  };
  const script = await read(entry);
  if (script.subarray(0, 4).includes(0)) {
    throw new TaskError("invalid_task", `${join(taskDir, folder, entry)} is not UTF-8 text. Save it as UTF-8`);
  }
  const hostDir = (await findEntry(taskDir, folder)) as string;
  // Beside a clean entry script, a neighbour with CRLF is more likely a test's data than an accident.
  if (repaired.size > 0) {
    for (const neighbour of await readdir(hostDir, { withFileTypes: true })) {
      if (neighbour.isFile() && neighbour.name.endsWith(".sh")) await read(neighbour.name);
    }
  }
  return { hostDir, entry, hasShebang: script.toString("latin1", 0, 2) === "#!", repaired };
}
