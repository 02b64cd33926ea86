import { existsSync } from "node:fs";
import { join } from "node:path";
import docker from "@paddock/env-docker";
import hostProcess from "@paddock/env-host-process";
import { expect, test } from "vitest";
import { checkBenchmark } from "../src/index.js";
import { makeBenchmark, newFolder, tasksNamed, watched } from "./fixtures.js";

const benchmark = tasksNamed("git-log", "git-merge", "cafe\u0301 (v2)", "sql[1]", "sql1");
const select = (options) => checkBenchmark({ benchmark, harness: "nop", env: hostProcess, ...options });

test.each([
  [{ tasks: ["git-*"] }, ["git-log", "git-merge"]],
  [{ tasks: ["sql1", "git-{log,none}", "*1"] }, ["git-log", "sql1"]],
  [{ tasks: ["sql[1]", "git-log/"] }, ["git-log", "sql[1]"]],
  [{ tasks: ["caf\u00e9*"] }, ["cafe\u0301 (v2)"]],
  [{ excludeTasks: ["c*", "*-log"], maxTasks: 2 }, ["git-merge", "sql1"]],
])("%j selects %j", async (options, names) => {
  expect((await select(options)).tasks.map(({ task }) => task)).toEqual(names);
});

test("a glob that matches nothing is never passed over in silence", async () => {
  await expect(select({ tasks: ["git-*", "git-merg"] })).rejects.toThrow('The nearest is "git-merge"');
  await expect(select({ excludeTasks: ["*"] })).rejects.toThrow("leaves no task");
  expect((await select({ excludeTasks: ["x"] })).warnings).toEqual([expect.stringContaining('"x" matches no task')]);
});

test("a dry run checks each task against the provider and the harness, and opens and writes nothing", async () => {
  const outputDir = join(newFolder(), "out");
  const env = watched(docker, () => expect.unreachable());
  const tasks = makeBenchmark({
    bare: {},
    broken: { "task.toml": "[" },
    fine: { "environment/Dockerfile": "FROM scratch", "environment/docker-compose.yml": "services:\n  web:\n" },
    model: { "task.toml": '[environment]\ngpus = 1\ngpu_types = ["H100"]' },
    unsolved: { "solution/solve.sh": null },
  });
  expect(await checkBenchmark({ benchmark: tasks, harness: "oracle", env, outputDir })).toMatchObject({
    accepted: 2,
    refused: 3,
    errorCodes: { invalid_task: 2, unsupported: 1 },
    tasks: [
      { error: null, warnings: [expect.stringContaining("No image is named")] },
      { error: { message: expect.stringContaining("task.toml:1") } },
      { error: null, warnings: [] },
      { error: { message: expect.stringContaining("gpu_type") } },
      { error: { message: expect.stringContaining("solve.sh is missing") } },
    ],
  });
  expect(existsSync(outputDir)).toBe(false);
});
