import { closeSync, existsSync, openSync, readSync, realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import type { AttemptResult } from "../output/records.js";
import type { LogTail } from "./page/data.js";

export const MAX_TAIL_BYTES = 16 * 1024;

/** The runner's own logs, which are redacted. What a sandbox left in `logs/` is not, and stays out of the page. */
const LATEST_FIRST = [
  "verifier.log",
  "verifier-setup.log",
  "verifier-open.log",
  "collect.log",
  "agent.log",
  "setup.log",
  "open.log",
];

// biome-ignore lint/suspicious/noControlCharactersInRegex: it matches a terminal's colour codes
const COLOURS = /\u001b\[[\d;]*[mK]/g;

/** A folder may come from someone else, so neither a result nor a link may lead out of it. */
function readTail(realOutputDir: string, logDir: string, name: string): LogTail[] {
  const named = join(realOutputDir, logDir, name);
  if (!existsSync(named)) return [];
  const path = realpathSync.native(named);
  const stats = statSync(path);
  if (!path.startsWith(realOutputDir + sep) || !stats.isFile()) return [];
  const bytes = Buffer.allocUnsafe(Math.min(stats.size, MAX_TAIL_BYTES));
  const file = openSync(path, "r");
  try {
    const text = bytes.toString("utf8", 0, readSync(file, bytes, 0, bytes.length, stats.size - bytes.length));
    const plain = text.replace(COLOURS, "").replace(/\r\n?/g, "\n").trimEnd();
    return plain ? [{ name, text: plain, isCut: stats.size > bytes.length }] : [];
  } finally {
    closeSync(file);
  }
}

/** The ends of an attempt's logs: first the agent's if it ended badly, and else the latest. */
export function readLogTails(realOutputDir: string, { logDir, agent, error }: AttemptResult): LogTail[] {
  const blamesAgent = !error && agent !== null && agent.exitCode !== 0;
  const names = blamesAgent ? new Set(["agent.log", ...LATEST_FIRST]) : LATEST_FIRST;
  return [...names].flatMap((name) => readTail(realOutputDir, logDir, name));
}
