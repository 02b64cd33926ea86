import { execFile } from "node:child_process";
import { promisify } from "node:util";

export async function run(program: string, args: readonly string[]): Promise<string> {
  return (await promisify(execFile)(program, args, { maxBuffer: 64 * 1024 * 1024 })).stdout;
}
