import { readdirSync, readFileSync } from "node:fs";
import { eventually } from "./run.js";

/** Empty when the process is gone or is not ours to read. */
export function readProcFile(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}

export const allPids = (): number[] => readdirSync("/proc").map(Number).filter(Number.isInteger);
/** The fields after the program's name, which may hold spaces. */
const statFields = (pid: number) => readProcFile(pid, "stat").split(") ").at(-1)?.split(" ") ?? [];

export function signalProcess(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
  }
}

export async function killMatching(matches: (pid: number) => boolean): Promise<void> {
  let pids: number[] = [];
  const allGone = await eventually(() => {
    pids = allPids().filter(matches);
    for (const pid of pids) signalProcess(pid, "SIGKILL");
    return pids.length === 0;
  }, 30_000);
  if (!allGone) throw new Error(`These processes of the lab outlived SIGKILL: ${pids.join(", ")}.`);
}

/** Tells a process from a later one with the same id, across reboots too. Undefined once it has ended. */
export function processIdentity(pid: number): string | undefined {
  const fields = statFields(pid);
  const [state, startTicks] = [fields[0], fields[19]];
  if (startTicks === undefined || state === "Z") return undefined;
  return `${readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim()}/${startTicks}`;
}

/** Kills these processes and all that descend from them. */
export async function killTrees(roots: number[]): Promise<void> {
  const parents = new Map(allPids().map((pid) => [pid, Number(statFields(pid)[1])]));
  const doomed = new Map(roots.map((pid) => [pid, processIdentity(pid)]));
  for (const ancestor of doomed.keys()) {
    for (const [pid, parent] of parents) if (parent === ancestor) doomed.set(pid, processIdentity(pid));
  }
  await killMatching((pid) => doomed.get(pid) !== undefined && doomed.get(pid) === processIdentity(pid));
}
