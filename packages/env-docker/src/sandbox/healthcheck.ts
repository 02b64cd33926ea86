import { finished } from "node:stream/promises";
import { type HealthProbe, healthcheckOf, settlesWithin, waitForHealthcheck } from "@paddock/core/provider";
import type { ExecSettings } from "../engine/exec.js";
import { type Engine, type Image, startExec } from "../engine/index.js";
import { keepTail } from "./run-script.js";

/** Resolves to how the check failed, or to undefined if it passed. */
export async function probe(
  engine: Engine,
  containerId: string,
  argv: readonly string[],
  { timeoutMs, ...settings }: ExecSettings & { timeoutMs: number },
): Promise<string | undefined> {
  const child = await startExec(engine, containerId, argv, settings);
  try {
    const tail = keepTail(child);
    child.stdin.on("error", () => {}).end();
    const ending = Promise.all([finished(child.stdout), finished(child.stderr)]);
    if (!(await settlesWithin(ending, timeoutMs))) return "timed out";
    await ending;
    const exitCode = await child.exitCode();
    return exitCode === 0 ? undefined : `exited with code ${exitCode}: ${JSON.stringify(tail())}`;
  } finally {
    child.release();
  }
}

export async function waitUntilHealthy(
  engine: Engine,
  containerId: string,
  image: Image,
  { env, signal }: { env: Record<string, string>; signal: AbortSignal },
): Promise<void> {
  const check = healthcheckOf(image.Config);
  const run: HealthProbe = (argv, timeoutMs) => probe(engine, containerId, argv, { env, timeoutMs });
  if (check) await waitForHealthcheck(check, run, signal);
}
