import type { TaskSandbox } from "../sandbox/task-sandbox.js";
import LIST_MOUNTS from "./list-mounts.sh";

/** Mount points, by a key that is equal in two sandboxes only if both have the same folder mounted there. */
export type Mounts = ReadonlyMap<string, string>;

/** Whether the folder is in a mount, or has one in it. Its files may then be the user's. */
export function touchesMount(folder: string, mounts: Mounts): boolean {
  return [...mounts.values()].some((point) => `${point}/`.startsWith(`${folder}/`) || folder.startsWith(`${point}/`));
}

export async function listMounts(sandbox: TaskSandbox, signal: AbortSignal): Promise<Mounts> {
  if (!sandbox.session.capabilities.isolated) return new Map();
  const output = await sandbox.runAdminScript("Listing the mounts", LIST_MOUNTS, signal);
  return new Map([...output.matchAll(/([^\0]*)\0([^\0]*)\0/g)].map(([pair, , point = ""]) => [pair, point]));
}

/** Maps each mount point but the root, with tmpfs and single files, to whether it is read-only. */
export async function listMountPoints(sandbox: TaskSandbox, signal: AbortSignal): Promise<Map<string, boolean>> {
  const points = new Map<string, boolean>();
  if (!sandbox.session.capabilities.isolated) return points;
  const table = await sandbox.runAdminScript("Listing the mounts", "cat /proc/self/mountinfo 2>/dev/null; :", signal);
  for (const [, point = "", access] of table.matchAll(/^(?:[^ \n]+ ){4}(\/[^ \n]+) (ro|rw)/gm)) {
    // The kernel writes a space as \040.
    const path = point.replace(/\\([0-7]{3})/g, (_, octal) => String.fromCharCode(Number.parseInt(octal, 8)));
    points.set(path, access === "ro");
  }
  return points;
}
