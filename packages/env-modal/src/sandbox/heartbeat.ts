import type { Processes } from "./processes.js";

const HEARTBEATS_PER_IDLE_TIMEOUT = 4;
const MAX_HEARTBEAT_INTERVAL_MS = 600_000;

/** An agent's thinking is no activity to Modal. Returns the function that stops it. */
export function startHeartbeat(processes: Processes, idleSeconds: number | undefined): () => void {
  if (!idleSeconds) return () => {};
  const intervalMs = Math.min((idleSeconds * 1000) / HEARTBEATS_PER_IDLE_TIMEOUT, MAX_HEARTBEAT_INTERVAL_MS);
  // The next beat makes up for one that fails, and the session's next call reports a sandbox that has ended.
  const timer = setInterval(() => processes.run(["/bin/sh", "-c", ":"]).catch(() => {}), intervalMs).unref();
  return () => clearInterval(timer);
}
