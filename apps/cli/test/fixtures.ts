import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { quoteShell } from "@paddock/core";
import { afterAll, vi } from "vitest";

export const MAIN = fileURLToPath(new URL("../dist/main.js", import.meta.url));
export const BUNDLED = fileURLToPath(new URL("../../../examples/benchmark", import.meta.url));

const root = realpathSync(mkdtempSync(join(tmpdir(), "paddock-cli-test-")));
afterAll(() => rmSync(root, { recursive: true, force: true }));

export function folderWith(files = {}) {
  const dir = mkdtempSync(join(root, "case-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
  return dir;
}

export const taskFiles = (name, { solution = "true", toml = "" } = {}) => ({
  [`tasks/${name}/task.toml`]: toml,
  [`tasks/${name}/instruction.md`]: "Do nothing.",
  [`tasks/${name}/solution/solve.sh`]: solution,
  [`tasks/${name}/tests/test.sh`]: 'echo 1 >"$PADDOCK_LOGS_DIR/verifier/reward.txt"',
});

export const resultsIn = (outputDir) =>
  readFileSync(join(outputDir, "results.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

const until = (condition) => vi.waitUntil(condition, { timeout: 100_000, interval: 100 });

/** Unless a test names an engine, Docker is a socket that does not exist. */
export function startProgram(program, args, { cwd = folderWith(), env = {} } = {}) {
  const child = spawn(program, args, { cwd, env: { ...process.env, DOCKER_HOST: `unix://${root}/no.sock`, ...env } });
  const chunks = { stdout: [], stderr: [] };
  const textOf = (stream) => Buffer.concat(chunks[stream]).toString();
  for (const stream of ["stdout", "stderr"]) child[stream].on("data", (chunk) => chunks[stream].push(chunk));
  child.stdin.on("error", () => {});
  const done = new Promise((resolve) =>
    child.on("close", (code) =>
      resolve({ code, stdout: textOf("stdout"), stderr: textOf("stderr"), bytes: Buffer.concat(chunks.stdout) }),
    ),
  );
  return { child, done, prints: (text) => until(() => (textOf("stdout") + textOf("stderr")).includes(text)) };
}

export const start = (args, options) => startProgram(process.execPath, [MAIN, ...args], options);

export function paddock(args, options = {}) {
  const { child, done } = start(args, options);
  child.stdin.end(options.input);
  return done;
}

export const commandLine = (args) => [process.execPath, MAIN, ...args].map(quoteShell).join(" ");

/** Runs a shell line on a real terminal, with util-linux's `script`. */
export const startOnTerminal = (line, options) => startProgram("script", ["-qec", line, "/dev/null"], options);
