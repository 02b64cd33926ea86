import {
  type CreateContext,
  IDLE_LOOP,
  isBareShell,
  PaddockError,
  quoteShell,
  settlesWithin,
  waitForEntrypoint,
} from "@paddock/core/provider";
import { entrypointOf } from "../images.js";
import type { ServicePlan } from "./plan.js";
import type { Program, Run } from "./program.js";

/** Long enough for a shell to report a program that is missing. */
const START_CHECK_MS = 500;
const NOT_STARTED_EXIT_CODES = [126, 127];

const exited = (exitCode: number): PaddockError =>
  new PaddockError("open_failed", `its start-up program exited with code ${exitCode}`);

/** Runs main's entry point and command beside the pod's watcher. Main stays up when they exit. */
export async function startMain(program: Program, plan: ServicePlan, context: CreateContext): Promise<Run | undefined> {
  const { command = [] } = plan.settings;
  const entrypoint = entrypointOf(plan.config);
  if (command.length > 0) {
    // A bare shell would take a program for a script.
    const isScript = isBareShell(entrypoint) && !command[0]?.startsWith("-");
    const run = await program.start([
      ...entrypoint,
      ...(isScript ? ["-c", command.map(quoteShell).join(" ")] : command),
    ]);
    const exitCode = (await settlesWithin(run.exited, START_CHECK_MS)) ? await run.exited : 0;
    if (NOT_STARTED_EXIT_CODES.includes(exitCode)) throw exited(exitCode);
    return run;
  }
  if (entrypoint.length === 0 || isBareShell(entrypoint)) return undefined;
  const run = await program.start([...entrypoint, "sh", "-c", `echo ${program.handoverLine}; ${IDLE_LOOP}`]);
  const exiting = run.exited.then((exitCode) => (exitCode ? Promise.reject(exited(exitCode)) : undefined));
  await waitForEntrypoint(Promise.race([run.handedOver, exiting]), context);
  return run;
}
