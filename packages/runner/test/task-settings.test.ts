import { existsSync, readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { newFolder, passIf, runTask } from "./fixtures.js";

const healthcheck = (command, more) => ({ "task.toml": `[environment.healthcheck]\ncommand = '${command}'\n${more}` });
const PASSES_THIRD_TIME = "echo >>tries; [ $(wc -l <tries) -ge 3 ]";

describe.concurrent("on host_process", () => {
  test.each([
    ["retries = 3\ninterval_sec = 0.01", "completed"],
    ["retries = 2\ninterval_sec = 0.01", "error"],
    ["retries = 1\ninterval_sec = 900\nstart_period_sec = 900\nstart_interval_sec = 0.01", "completed"],
  ])("a health check with %j ends as %s", async (fields, status) => {
    expect((await runTask(healthcheck(PASSES_THIRD_TIME, fields))).result.status).toBe(status);
  });

  test("a health check that hangs fails at its time-out, and no agent starts", async () => {
    const { result } = await runTask(healthcheck("sleep 300", "timeout_sec = 0.2\nretries = 1"));
    expect(result).toMatchObject({
      agent: null,
      error: { code: "healthcheck_failed", message: expect.stringContaining("timed out") },
    });
  });

  test("the workdir holds environment/, and lies within the session's own folder", async () => {
    const outside = `${newFolder()}/app`;
    const { result } = await runTask({
      "task.toml": `environment.workdir = "/../..${outside}"`,
      "environment/data/input": "",
      "tests/test.sh": passIf("[ -f data/input ]; [ -f done ]; [ ${PWD##*/} = app ]"),
    });
    expect(result).toMatchObject({ rewards: { reward: 1 }, differences: [{ field: "environment.workdir" }] });
    expect(existsSync(outside)).toBe(false);
  });

  test("a storage hint is dropped with one warning, and recorded", async () => {
    const { result } = await runTask({ "task.toml": "environment.storage_mb = 10240" });
    expect(result.rewards).toEqual({ reward: 1 });
    expect(result.differences).toMatchObject([{ field: "resources.storage_mb", task: 10240, used: null }]);
    expect(result.warnings).toEqual([expect.stringContaining("storage")]);
  });

  test("the user's params win over the task's, and the difference is recorded", async () => {
    const { result } = await runTask(
      { "task.toml": "environment.allow_internet = false" },
      { envParams: { network_policy: "public" } },
    );
    expect(result.status).toBe("completed");
    expect(result.differences).toMatchObject([
      {
        field: "network_policy",
        task: { network_mode: "no-network" },
        used: { network_mode: "public" },
        reason: "set by envParams",
      },
    ]);
  });

  test("collect commands run before artifacts and logs are saved", async () => {
    const { result, read, pathOf } = await runTask({
      "task.toml": `artifacts = ["dump", "absent", { source = "out", destination = "saved/tree", exclude = ["*.tmp"] }]
        verifier.collect = [{ command = "sleep 300", timeout_sec = 0.2 }, { command = "cp out/a dump" }]`,
      "solution/solve.sh":
        'mkdir out; echo state >out/a; touch out/b.tmp done; echo trace >"$PADDOCK_LOGS_DIR/agent/trace"',
    });
    expect(result.rewards).toEqual({ reward: 1 });
    expect(read("artifacts/dump") + read("logs/agent/trace")).toBe("state\ntrace\n");
    expect(readdirSync(pathOf("artifacts/saved/tree"))).toEqual(["a"]);
    expect(result.warnings).toEqual([
      "verifier.collect command 1 timed out",
      expect.stringContaining("artifact absent"),
    ]);
  });

  test("an agent that deletes its workspace is still scored", async () => {
    const { result } = await runTask({
      "task.toml": 'verifier.collect = [{ command = "true" }]',
      "solution/solve.sh": 'rmdir "$PWD"',
    });
    expect(result).toMatchObject({ agent: { exitCode: 0 }, rewards: { reward: 0 } });
  });

  test("one artifact's link cannot lead the next out of the output folder", async () => {
    const outside = newFolder();
    const { result } = await runTask({
      "task.toml": 'artifacts = ["tree", { source = "done", destination = "tree/link/planted" }]',
      "solution/solve.sh": `mkdir tree; ln -s '${outside}' tree/link; touch done`,
    });
    expect(readdirSync(outside)).toEqual([]);
    expect(result.warnings).toEqual([expect.stringContaining("link")]);
  });

  test("the lifetime is longer than the sum of the time-outs, however long they are", async () => {
    const files = {
      "task.toml": "agent.timeout_sec = 90000\nverifier.timeout_sec = 5000\nenvironment.build_timeout_sec = 4000",
    };
    expect((await runTask(files)).result.params.lifetime_seconds).toBeGreaterThan(99_000);
    const { result } = await runTask(files, { envParams: { lifetime_seconds: 99_000 } });
    expect(result.error).toMatchObject({ code: "invalid_spec", message: expect.stringContaining("add up to 99000 s") });
  });
});
