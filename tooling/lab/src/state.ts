import { existsSync, readdirSync, readFileSync } from "node:fs";
import { liveDaemon } from "./daemons.js";
import type { ImageName } from "./image-recipes.js";
import { READY_FILE, STATE_DIR } from "./paths.js";

export interface ReadyRecord {
  daemons: string[];
  tarballs: Record<ImageName, string>;
}

export const readReadyRecord = (): ReadyRecord => JSON.parse(readFileSync(READY_FILE, "utf8"));

/** Every daemon that has a folder, running or not. */
export function daemonNames(): string[] {
  const entries = existsSync(STATE_DIR) ? readdirSync(STATE_DIR, { withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
}

/** Why the lab cannot be used, or undefined if it can. */
export function labProblem(): string | undefined {
  if (!existsSync(READY_FILE)) return "the lab is not up";
  const stopped = readReadyRecord().daemons.filter((name) => !liveDaemon(name));
  if (stopped.length > 0) return `parts of the lab have stopped (${stopped.join(", ")})`;
  return process.getuid?.() === 0 ? undefined : "only root can use the lab";
}
