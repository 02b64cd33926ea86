import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** What the running lab needs. One lab serves every checkout on the machine. */
export const STATE_DIR = "/var/lib/paddock-lab";
/** What is slow to make and outlives `down`: image tarballs, and the certificates that they trust. */
export const CACHE_DIR = "/var/cache/paddock-lab";
/** Written last by `up`: the daemons that make a whole lab, and its image tarballs. */
export const READY_FILE = join(STATE_DIR, "ready.json");
export const TRAFFIC_LOG = join(STATE_DIR, "traffic.jsonl");

/** A file of this package, from `src/` and `dist/` alike. */
export function packageFile(path: string): string {
  return fileURLToPath(new URL(`../${path}`, import.meta.url));
}
