import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Engine } from "@paddock/lab";

/** Resolves to stdout. A failure carries `stdout` and `stderr`. */
export async function docker(engine: Engine, ...args: string[]): Promise<string> {
  const env = { ...process.env, ...engine.env };
  return (await promisify(execFile)("docker", ["--host", engine.dockerHost, ...args], { env })).stdout;
}
