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
    pids = readdirSync("/proc").map(Number).filter(Number.isInteger).filter(matches);
    for (const pid of pids) signalProcess(pid, "SIGKILL");
    return pids.length === 0;
  }, 30_000);
  if (!allGone) throw new Error(`These processes of the lab outlived SIGKILL: ${pids.join(", ")}.`);
}

/** Tells a process from a later one with the same id, across reboots too. Undefined once it has ended. */
export function processIdentity(pid: number): string | undefined {
  const fields = readProcFile(pid, "stat").split(") ").at(-1)?.split(" ") ?? [];
  const [state, startTicks] = [fields[0], fields[19]];
  if (startTicks === undefined || state === "Z") return undefined;
  return `${readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim()}/${startTicks}`;
}
