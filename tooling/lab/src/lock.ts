import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, openSync } from "node:fs";
import { join } from "node:path";
import { CACHE_DIR } from "./paths.js";

/** Runs `action` alone on this machine. The kernel frees the lock if we die, so it is never stale. */
export async function withLock<T>(action: () => Promise<T>, name = "lock"): Promise<T> {
  mkdirSync(CACHE_DIR, { recursive: true });
  const descriptor = openSync(join(CACHE_DIR, name), "w");
  try {
    const [code] = await once(spawn("flock", ["3"], { stdio: ["ignore", "ignore", "inherit", descriptor] }), "exit");
    if (code !== 0) throw new Error(`Could not lock ${CACHE_DIR}.`);
    return await action();
  } finally {
    closeSync(descriptor);
  }
}
