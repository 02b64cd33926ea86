import { spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findLab } from "@paddock/lab";
import { afterAll, expect, it, vi } from "vitest";
import { paddock } from "./pages.js";

const engine = findLab();
const SERVER = join(import.meta.dirname, "model-server.mjs");
const folder = mkdtempSync(join(tmpdir(), "paddock-test-"));
afterAll(() => rmSync(folder, { recursive: true }));

/** Runs a task that is solved by the command, and whose verifier also fails if it can see the model's key. */
async function runTask(name, command, args, env) {
  const task = join(folder, name);
  for (const part of ["tests", "environment"]) mkdirSync(join(task, part), { recursive: true });
  writeFileSync(join(task, "task.toml"), "");
  writeFileSync(join(task, "instruction.md"), `Run \`${command}\`.`);
  const test = '[ "$(cat answer)$MODEL_API_KEY" = 42 ]; echo $((! $?)) >"$PADDOCK_LOGS_DIR/verifier/reward.txt"';
  writeFileSync(join(task, "tests", "test.sh"), test);
  const output = join(folder, `${name}-run`);
  await paddock(["run", task, ...args, "--output", output], {
    env: { ...process.env, MODEL_API_KEY: "stand-in-key", ...env },
  });
  return JSON.parse(readFileSync(join(output, "results.jsonl"), "utf8"));
}

it("runs the loop on the host, with a session as its shell tool", async () => {
  const server = spawn(process.execPath, [SERVER, "127.0.0.1", "0"]);
  try {
    const url = `http://127.0.0.1:${Number((await once(server.stdout, "data"))[0])}`;
    const args = ["./examples/agents/shell-agent.mjs", "my-model"];
    const result = await runTask("loop", "echo 42 | tee answer", args, { MODEL_BASE_URL: url });
    expect(result).toMatchObject({ status: "completed", rewards: { reward: 1 } });
    const [, { model, messages }] = await (await fetch(`${url}/quit`)).json();
    expect([model, JSON.parse(messages.at(-1).content)]).toMatchObject(["my-model", { exitCode: 0, stdout: "42\n" }]);
  } finally {
    server.kill();
  }
});

it.skipIf(!engine)("runs an agent CLI that reaches its model's host and no other", async () => {
  const { lab } = engine;
  const port = String(randomInt(20_000, 30_000));
  const ask = (path) => lab.runOnInternet([process.execPath, "-e", `fetch("http://203.0.113.10:${port}${path}")`]);
  const server = lab.runOnInternet([process.execPath, SERVER, "203.0.113.10", port]);
  try {
    await vi.waitFor(() => ask("/"), { timeout: 60_000 });
    const example = [
      "--harness-params",
      "@examples/agents/cli-agent.yaml",
      "--config",
      "examples/agents/model-only.yaml",
    ];
    const args = ["command", "my-model", ...example, "--env-params", JSON.stringify({ image: engine.images.debian })];
    const env = { ...engine.env, MODEL_HOST: "allowed.test", MODEL_BASE_URL: `http://allowed.test:${port}/v1` };
    const result = await runTask("cli", "curl -s http://denied.test/ || echo 42 >answer", args, env);
    expect(result).toMatchObject({ status: "completed", rewards: { reward: 1 }, agent: { exitCode: 0 } });
    expect(result.blockedTraffic.events).toContainEqual(expect.objectContaining({ host: "denied.test", phase: "run" }));
  } finally {
    await ask("/quit");
    await server;
  }
});
