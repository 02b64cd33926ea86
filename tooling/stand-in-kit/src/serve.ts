import { once } from "node:events";
import { quoteShell } from "@paddock/core";
import { findLab, type LabEngine } from "@paddock/lab";
import { confinedChildVariables, confineToLoopback } from "./loopback.js";

export interface StandIn {
  /** Variables that point the provider at the stand-in. */
  env: Record<string, string>;
  close(): Promise<void>;
}

/** The body of a stand-in's command: prints `export` lines for another shell, and serves until INT or TERM. */
export async function serveByHand(start: (engine: LabEngine) => Promise<StandIn>): Promise<void> {
  confineToLoopback();
  const engine = findLab();
  if (!engine) process.exit(1);
  const standIn = await start(engine);
  const variables = Object.entries({ ...standIn.env, ...confinedChildVariables() });
  process.stdout.write(variables.map(([name, value]) => `export ${name}=${quoteShell(value)}\n`).join(""));
  await Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
  await standIn.close();
}
