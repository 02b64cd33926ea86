import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

const POLL_INTERVAL_MS = 250;
const PATIENCE_MS = 90_000;
const LISTINGS = {
  container: ["ps", "-aq"],
  network: ["network", "ls", "-q"],
  volume: ["volume", "ls", "-q"],
  image: ["images", "-aq"],
};

/** All that the engine holds, by the docker CLI's word and whatever its labels. */
export async function engineContents(dockerHost: string): Promise<string[]> {
  const lists = Object.entries(LISTINGS).map(async ([kind, args]) => {
    const { stdout } = await promisify(execFile)("docker", ["--host", dockerHost, ...args]);
    return stdout
      .split("\n")
      .filter(Boolean)
      .map((id) => `${kind} ${id}`);
  });
  return (await Promise.all(lists)).flat();
}

/** The processes that have inherited this `NAME=value`. */
export function processesWith(variable: string): string[] {
  const hasVariable = (pid: string): boolean => {
    try {
      return readFileSync(`/proc/${pid}/environ`, "latin1").split("\0").includes(variable);
    } catch {
      // It has ended since the listing.
      return false;
    }
  };
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name) && hasVariable(name))
    .map((pid) => `process ${pid}`);
}

/** What is still there when patience has run out. */
export async function waitUntilEmpty(list: () => Promise<string[]>): Promise<string[]> {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(POLL_INTERVAL_MS)) {
    const left = await list();
    if (left.length === 0 || Date.now() > deadline) return left;
  }
}
