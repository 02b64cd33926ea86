import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { findLab } from "@paddock/lab";
import { expect, it } from "vitest";

const root = join(import.meta.dirname, "../../..");
const python = process.env.PADDOCK_TEST_PYTHON ?? join(root, ".cache/python/bin/python");

const isInstalled = existsSync(python);
if (!isInstalled) {
  const reason = `${python} does not exist. See docs/python.md#working-on-the-package`;
  if (process.env.CI) throw new Error(`The Python tests cannot run, which is a failure in CI: ${reason}`);
  process.stderr.write(`Skipping the Python tests: ${reason}\n`);
}

it.runIf(isInstalled)("passes pytest", { timeout: 1_200_000 }, async () => {
  const engine = findLab();
  // Without bytecode, each process would compile Harbor or Inspect again.
  const { PADDOCK_COMMAND, PYTHONDONTWRITEBYTECODE, ...inherited } = process.env;
  const env = { ...inherited, ...engine?.env, ...(engine && { PADDOCK_TEST_IMAGE: engine.images.debian }) };
  const argv = [python, "-m", "pytest", "--quiet"] as const;
  // In the lab's network, neither Harbor nor Inspect can reach a public host.
  const [program, ...args] = engine?.lab.onEngineHost(argv) ?? argv;
  const pytest = spawn(program, args, { cwd: join(root, "python"), env, stdio: "inherit" });
  expect(await once(pytest, "exit")).toEqual([0, null]);
});
