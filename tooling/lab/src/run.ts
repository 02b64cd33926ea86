import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

export type Argv = readonly [string, ...string[]];

export interface RunOptions {
  input?: string;
  env?: NodeJS.ProcessEnv;
  cwd?: string;
}

export const SYSTEM_PATH = "/usr/sbin:/usr/bin:/sbin:/bin";

/** No proxy settings and no Docker context: nothing of the caller's may steer what runs inside the lab. */
export const CLEAN_ENV = { PATH: `${SYSTEM_PATH}:${process.env.PATH}` };

/** Resolves to the command's stdout, or rejects with its stderr. */
export async function run([program, ...args]: Argv, options: RunOptions = {}): Promise<string> {
  const child = spawn(program, args, { cwd: options.cwd, env: { ...CLEAN_ENV, ...options.env } });
  // A command that exits without reading its input is judged by its exit code.
  child.stdin.on("error", () => {}).end(options.input);
  const [stdout, stderr, [code, signal]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  if (code !== 0) throw new Error(`${[program, ...args].join(" ")} ended with ${code ?? signal}:\n${stderr.trim()}`);
  return stdout;
}

export function succeeds(argv: Argv): Promise<boolean> {
  return run(argv).then(
    () => true,
    () => false,
  );
}

/** Resolves to whether the condition came true in time. */
export async function eventually(condition: () => boolean | Promise<boolean>, timeoutMs: number): Promise<boolean> {
  const deadline = Date.now() + timeoutMs;
  while (!(await condition())) {
    if (Date.now() > deadline) return false;
    await sleep(100);
  }
  return true;
}

export function fingerprint(recipe: unknown): string {
  return createHash("sha256").update(JSON.stringify(recipe)).digest("hex").slice(0, 16);
}
