import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import docker from "@paddock/env-docker";
import hostProcess from "@paddock/env-host-process";
import { findLab } from "@paddock/lab";
import { startStandInModel } from "@paddock/stand-in-model";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { checkBenchmark, openTask } from "../src/index.js";
import { makeBenchmark, makeTask, newFolder, passIf, REWARD, run, runTask, watched } from "./fixtures.js";

afterEach(() => vi.unstubAllEnvs());

/** A task whose steps have these settings. Unless `files` says otherwise, each uses the task's tests and solution. */
function withSteps(steps, files = {}, toml = "") {
  const names = Object.keys(steps);
  const tables = names.map((name) => `[[steps]]\nname = "${name}"\n${steps[name]}\n`);
  return {
    "task.toml": `${toml}\n${tables.join("")}`,
    "instruction.md": null,
    ...Object.fromEntries(names.map((name) => [`steps/${name}/instruction.md`, `Do ${name}.`])),
    ...files,
  };
}
const give = (rewards) => `echo '${JSON.stringify(rewards)}' >"$PADDOCK_LOGS_DIR/verifier/reward.json"`;
const statusesOf = ({ steps }) => steps.map(({ status }) => status);
const TWO = { a: "", b: "" };
const THREE = { ...TWO, c: "" };
const FRESH = 'verifier.environment_mode = "separate"';

describe("the combined reward", () => {
  const tests = { "steps/a/tests/test.sh": give({ reward: 1, style: 0.5 }), "tests/test.sh": give({ reward: 0.25 }) };
  test.each([
    ["the mean, with a missing name as 0", THREE, "", { reward: 0.5, style: 0.5 / 3 }, 3],
    ["the last step's", THREE, 'multi_step_reward_strategy = "final"', { reward: 0.25 }, 3],
    [
      "unchanged by a threshold that is just met",
      { a: "min_reward = 1", b: "" },
      "",
      { reward: 0.625, style: 0.25 },
      2,
    ],
    ["without the steps after a threshold", { ...THREE, b: "min_reward = 0.3" }, "", { reward: 0.625, style: 0.25 }, 2],
    [
      "stopped by a missing name",
      { ...THREE, a: "min_reward = { constructor = -1 }" },
      "",
      { reward: 1, style: 0.5 },
      1,
    ],
  ])("is %s", async (_name, steps, toml, rewards, count) => {
    const { result } = await runTask(withSteps(steps, tests, toml));
    expect(result).toMatchObject({ status: "completed", error: null });
    expect(result.rewards).toEqual(rewards);
    expect(statusesOf(result)).toEqual(Object.keys(steps).map((_, index) => (index < count ? "completed" : "skipped")));
    expect(result.steps[count - 1].belowMinReward).toBe(count < result.steps.length);
  });
});

test("each step has its own prompt, files and logs, and the agent sees no tests and nothing of later steps", async () => {
  const command = `echo "$PADDOCK_STEP: $(cat "$PADDOCK_INSTRUCTION_FILE")"; touch "$PADDOCK_LOGS_DIR/agent/$PADDOCK_STEP"
    find . "$PADDOCK_TESTS_DIR" "$PADDOCK_LOGS_DIR" -type f 2>/dev/null | sed 's|.*/||' | sort | xargs; echo "key=$KEY"`;
  const files = withSteps(
    { a: 'verifier.env.KEY = "a"', b: 'artifacts = ["made"]' },
    {
      "tests/test.sh": null,
      "tests/common": "task",
      "tests/layered": "task",
      "steps/a/tests/layered": "a",
      "steps/a/tests/only-a": "",
      "steps/a/tests/test.sh": passIf('cd "$PADDOCK_TESTS_DIR"; [ "$(cat common layered) $KEY" = "taska a" ]'),
      "steps/b/workdir/setup.sh": 'echo "set up with key=$KEY"\r\ntouch made\r\n',
      "steps/b/tests/.harborignore": "only-a",
      "steps/b/tests/only-a": "",
      "steps/b/tests/test.sh": passIf(
        'cd "$PADDOCK_TESTS_DIR"; [ "$(cat layered) $KEY" = "task all" ]; [ ! -f only-a ]',
      ),
    },
    'verifier.env.KEY = "all"',
  );
  const { result, read, pathOf, events } = await runTask(files, { harness: "command", harnessParams: { command } });
  expect(result).toMatchObject({ rewards: { reward: 1 }, rewardStrategy: "mean", warnings: [] });
  expect(read("steps/a/agent.log")).toBe("a: Do a.\na instruction.md\nkey=\n");
  expect(read("steps/b/agent.log")).toBe("b: Do b.\nb instruction.md made setup.sh\nkey=\n");
  expect(read("steps/b/setup.log")).toBe("set up with key=\n");
  for (const name of ["a/logs/agent/a", "a/logs/verifier/reward.txt", "b/logs/agent/b", "b/artifacts/made"]) {
    expect(existsSync(pathOf(`steps/${name}`)), name).toBe(true);
  }
  expect(result.steps[1]).toMatchObject({ name: "b", logDir: `${result.logDir}/steps/b`, agent: { exitCode: 0 } });
  expect(result.timings.run.durationMs).toBe(
    result.steps.reduce((sum, { timings }) => sum + timings.run.durationMs, 0),
  );
  const stages = events.flatMap(({ stage, step }) => (step ? `${step} ${stage}` : []));
  expect(stages).toEqual(["a setup", "a run", "a verify", "b setup", "b run", "b verify"]);
});

test("a forged reward and a planted test are undone at a later step too", async () => {
  const { result } = await runTask(
    withSteps(TWO, {
      "steps/b/solution/solve.sh": `${give({ reward: 1 })}; touch "$PADDOCK_TESTS_DIR/planted"`,
      "steps/b/tests/test.sh": passIf('test -f "$PADDOCK_TESTS_DIR/planted"'),
    }),
  );
  expect(result).toMatchObject({ rewards: { reward: 0.5 }, scoreWarnings: [{ code: "verifier_files_removed" }] });
  expect(result.steps.map(({ scoreWarnings }) => scoreWarnings.length)).toEqual([0, 1]);
});

test("a module is set up once, and a time-out ends only its step", async () => {
  const calls = [];
  let shell;
  const harness = {
    async setup({ session }) {
      calls.push("setup");
      shell = await session.spawn("sh");
    },
    async run({ session, task }) {
      calls.push(`${task.step.number}/${task.step.count} ${task.instruction}`);
      if (task.step.name === "a") await session.exec("sleep 1000");
      shell.stdin.end("touch done\n");
      await shell.wait();
    },
  };
  const { result, summary } = await runTask(withSteps({ a: "agent.timeout_sec = 0.2", b: "" }), { harness });
  expect(calls).toEqual(["setup", "1/2 Do a.", "2/2 Do b."]);
  expect(result.steps.map(({ agent, rewards }) => [agent.outcome, rewards.reward])).toEqual([
    ["timeout", 0],
    ["exited", 1],
  ]);
  expect(summary.agentTimeouts).toBe(1);
});

describe("a step that fails", () => {
  const failingSetup = (step) => ({ [`steps/${step}/workdir/setup.sh`]: "echo no database; exit 3" });

  test("in setup.sh leaves the mean of the earlier steps, with a warning", async () => {
    const { result } = await runTask(withSteps(THREE, failingSetup("b")));
    expect(result).toMatchObject({ rewards: { reward: 1 }, warnings: [expect.stringContaining("no database")] });
    expect(statusesOf(result)).toEqual(["completed", "error", "skipped"]);
  });

  test.each([
    ["step_setup_failed", "setup", withSteps(TWO, failingSetup("a"))],
    ["step_setup_failed", "run", withSteps(TWO, failingSetup("b"), 'multi_step_reward_strategy = "final"')],
    ["healthcheck_failed", "run", withSteps({ a: "", b: 'healthcheck = { command = "false", retries = 1 }' })],
    ["reward_missing", "verify", withSteps(THREE, { "steps/b/tests/test.sh": "true" })],
    ["verifier_timeout", "verify", withSteps({ a: "verifier.timeout_sec = 0.2" }, { "tests/test.sh": "sleep 1000" })],
  ])("with %s in the phase %s leaves the attempt unscored", async (code, phase, files) => {
    const { result } = await runTask(files);
    expect(result).toMatchObject({ status: "error", rewards: null, error: { code, phase } });
    expect(result.steps.find(({ status }) => status === "error").error).toEqual(result.error);
  });
});

describe("a folder where a later step has a file", () => {
  const FOLDER = "mkdir -p sub/x/y";
  const runWith = (files) => runTask(withSteps(THREE, { "steps/c/workdir/sub/x": "", ...files }));

  test.each([
    ["a setup.sh", { "steps/a/workdir/setup.sh": FOLDER }],
    ["the tests", { "steps/b/tests/test.sh": `${FOLDER}; ${give({ reward: 1 })}` }],
  ])("is the task's error if %s made it", async (_name, files) => {
    const { result } = await runWith(files);
    const error = { code: "invalid_task", phase: "run", message: expect.stringContaining("sub/x is a folder") };
    expect(result).toMatchObject({ status: "error", rewards: null, error });
  });

  test("gives 0 if the agent made it, even two steps earlier", async () => {
    const { result } = await runWith({ "steps/a/solution/solve.sh": `touch done; ${FOLDER}` });
    expect(result).toMatchObject({ rewards: { reward: 2 / 3 }, scoreWarnings: [{ code: "sandbox_broken" }] });
  });

  test("does no harm if it is gone in time", async () => {
    const { result } = await runWith({ "steps/a/workdir/setup.sh": FOLDER, "steps/b/workdir/setup.sh": "rm -r sub" });
    expect(result.rewards).toEqual({ reward: 1 });
  });
});

test("a later setup.sh that breaks the sandbox is not the agent's fault", async () => {
  const files = withSteps(TWO, { "steps/b/workdir/setup.sh": 'rm -r "$PADDOCK_LOGS_DIR/verifier"' });
  expect((await runTask(files)).result).toMatchObject({ rewards: null, error: { code: "file_not_found" } });
});

test.each([
  [withSteps({ a: "", A: "" }), /task\.toml:\d+: two steps have the name A/],
  [{ "task.toml": '[[steps]]\nname = "../solution"' }, /name of a folder in steps/],
  [withSteps(TWO, { "steps/b/instruction.md": null }), /steps\/b\/instruction\.md is missing/],
  [withSteps(TWO, { "tests/test.sh": null, "steps/a/tests/test.sh": "" }), /steps\/b\/tests\/test\.sh is missing/],
  [withSteps({ a: 'agent.network_mod = "no-network"' }), /network_mod/],
  [withSteps({ a: 'agent.allowed_hosts = ["a.test"]' }), /task\.toml:\d+: agent: allowed_hosts needs/],
  [withSteps({ a: "", b: 'agent.network_mode = "no-network"' }), /host_process/],
  [withSteps({ a: "", b: 'verifier.user = "tester"' }), /cannot switch users/],
  [{ "steps/a/instruction.md": "Do a.", "instruction.md": null }, /has no \[\[steps\]\]/],
])("a dry run refuses a broken or unenforceable step: %#", async (files, message) => {
  const { tasks } = await checkBenchmark({ benchmark: makeTask(files), harness: "nop", env: hostProcess });
  expect(tasks[0].error.message).toMatch(message);
});

test("a step's files are part of the task's digest", async () => {
  const digestOf = async (text) =>
    (await runTask(withSteps({ a: "" }, { "steps/a/workdir/x": text }))).result.taskDigest;
  expect(await digestOf("one")).not.toBe(await digestOf("two"));
});

describe("a fresh verifier before the last step", () => {
  const files = withSteps(
    { a: `artifacts = ["done"]\n${FRESH}`, b: "" },
    {
      "solution/solve.sh": "touch done private",
      "steps/a/tests/test.sh": passIf("test -f done; test ! -f private"),
      "steps/b/solution/solve.sh": "true",
    },
  );

  test("leaves the agent's sandbox open, and stays within the provider's limit without a deadlock", async () => {
    let [live, most] = [0, 0];
    const create = async (...args) => {
      most = Math.max(most, ++live);
      const driver = await hostProcess.create(...args);
      const destroy = driver.destroy.bind(driver);
      return Object.assign(driver, { destroy: () => destroy().then(() => void live--) });
    };
    const options = { env: { ...hostProcess, create }, providerLimit: 2, taskConcurrency: 3 };
    const { results } = await run(makeBenchmark({ x: files, y: files, z: files }), options);
    expect(results.map(({ rewards }) => rewards)).toEqual(Array(3).fill({ reward: 1 }));
    expect(results[0].steps.map(({ freshVerifier }) => freshVerifier !== null)).toEqual([true, false]);
    expect([most, live]).toEqual([2, 0]);
  });

  test("is refused under a limit of one sandbox, before any opens", async () => {
    const onOpen = vi.fn();
    const { result } = await runTask(files, { env: watched(hostProcess, onOpen), providerLimit: 1 });
    expect(result.error).toMatchObject({ code: "unsupported", message: expect.stringContaining("--provider-limit") });
    expect(onOpen).not.toHaveBeenCalled();
  });
});

describe("an episode", () => {
  const open = (files) => openTask(makeTask(files), { env: hostProcess, outputDir: newFolder(), onEvent() {} });

  test("moves on with nextStep, and has no access between the steps", async () => {
    await using episode = await open(withSteps(THREE));
    const { session } = episode;
    expect(episode).toMatchObject({ instruction: "Do a.", step: { name: "a", number: 1, count: 3 } });
    expect((await episode.verify()).rewards).toEqual({ reward: 0 });
    await expect(session.exec("true")).rejects.toMatchObject({ code: "session_closed" });
    expect(await Promise.all([episode.nextStep(), episode.nextStep()])).toEqual([true, true]);
    expect(episode.instruction).toBe("Do b.");
    await session.exec("touch done");
    expect([await episode.nextStep(), await episode.nextStep(), await episode.nextStep()]).toEqual([
      true,
      false,
      false,
    ]);
    expect((await episode.verify()).rewards).toEqual({ reward: 1 });
    expect((await episode.close()).rewards).toEqual({ reward: 2 / 3 });
    expect(existsSync(join(episode.logDir, "result.json"))).toBe(true);
  });

  test("keeps its endpoints from step to step, and cuts them in between", async () => {
    const server = createServer((_request, response) => response.end("up")).listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => void server.close());
    await using episode = await open(withSteps(TWO));
    const { url } = await episode.session.endpoint(server.address().port);
    // Node 20's first fetch never ends if its connection is closed at once.
    const get = async () => text((await once(request(url, { agent: false }).end(), "response"))[0]);
    await episode.verify();
    await expect(get()).rejects.toThrow();
    await episode.nextStep();
    expect(await get()).toBe("up");
    await episode.verify();
    await expect(get()).rejects.toThrow();
  });

  test("that is closed before its last step has no score", async () => {
    const episode = await open(withSteps(THREE));
    await episode.nextStep();
    const result = await episode.close();
    expect(result).toMatchObject({ status: "cancelled", rewards: null });
    expect(statusesOf(result)).toEqual(["completed", "cancelled", "skipped"]);
    await expect(episode.nextStep()).rejects.toMatchObject({ code: "session_closed" });
  });
});

test("the steps share one budget, and each has its own token, usage and trajectory", async () => {
  await using model = await startStandInModel();
  vi.stubEnv("OPENAI_API_KEY", model.apiKey);
  const tokens = [];
  const harness = {
    modelApi: "openai",
    alwaysCallsModel: true,
    async run({ modelGateway: { baseUrl, token }, task, session }) {
      tokens.push(token);
      await session.exec(task.step.name === "a" ? "touch done" : "rm done");
      const body = JSON.stringify({ model: "m", messages: [{ role: "user", content: task.instruction }] });
      const headers = { authorization: `Bearer ${token}` };
      await (await fetch(`${baseUrl}/v1/chat/completions`, { method: "POST", headers, body })).text();
    },
  };
  const options = { harness, model: "m", modelBaseUrl: model.url, maxTokensPerAttempt: 200 };
  const { result, read } = await runTask(withSteps(THREE), options);
  expect(new Set(tokens).size).toBe(2);
  expect(result).toMatchObject({ rewards: { reward: 1 / 3 }, modelUsage: { requests: 2, inputTokens: 200 } });
  expect(result.steps.map(({ modelUsage }) => modelUsage?.requests)).toEqual([1, 1, undefined]);
  expect(result.steps[2]).toMatchObject({ status: "completed", agent: { outcome: "budget" } });
  expect(JSON.parse(read("steps/b/trajectory.json")).steps.map(({ message }) => message)).toEqual(["Do b.", "Done."]);
});

const engine = findLab();
describe.skipIf(!engine)("on Docker", () => {
  Object.assign(process.env, engine?.env);
  const onDebian = (params) => ({ env: docker, envParams: { image: engine.images.debian, ...params } });
  const REACH = "for host in allowed other; do curl -sfm 20 -o /dev/null http://$host.test/ && echo $host; done; :";
  const reaching = withSteps(
    {
      a: 'agent.network_mode = "public"',
      b: 'agent = { network_mode = "allowlist", allowed_hosts = ["allowed.test"] }\nverifier.network_mode = "no-network"',
      c: "",
    },
    { "solution/solve.sh": REACH, "steps/c/workdir/setup.sh": REACH, "tests/test.sh": `${REACH}; echo 1 >${REWARD}` },
    'agent.network_mode = "no-network"',
  );

  test("each step has its own network policies", async () => {
    const { read, pathOf } = await runTask(reaching, onDebian());
    const logs = ["a/agent", "a/verifier", "b/agent", "b/verifier", "c/setup", "c/agent", "c/verifier"];
    const both = "allowed\nother\n";
    const reached = logs.map((name) => `steps/${name}.log`).map((log) => (existsSync(pathOf(log)) ? read(log) : ""));
    expect(reached).toEqual([both, both, "allowed\n", "", both, "", both]);
  });

  test("the user's policy holds at every step", async () => {
    const { result, pathOf } = await runTask(reaching, onDebian({ network_policy: "no-network" }));
    expect(result.rewards).toEqual({ reward: 1 });
    expect(["a/agent", "b/agent", "c/setup"].filter((name) => existsSync(pathOf(`steps/${name}.log`)))).toEqual([]);
    expect(result.differences.map(({ field }) => field)).toContain("steps.a.run_network_policy");
  });

  test("a program that the agent deleted in an earlier step gives 0 for this step and the rest", async () => {
    const files = withSteps(THREE, {
      "steps/a/solution/solve.sh": "touch done; rm /usr/bin/tee",
      "steps/b/tests/test.sh": `echo 1 | tee ${REWARD}`,
    });
    const { result } = await runTask(files, onDebian());
    expect(result).toMatchObject({ rewards: { reward: 1 / 3 }, scoreWarnings: [{ code: "sandbox_broken" }] });
    expect(statusesOf(result)).toEqual(["completed", "completed", "skipped"]);
  });

  const SETUP = { "steps/b/workdir/setup.sh": "echo | tee ready" };
  test.each([
    ["the shell of setup.sh", "rm /bin/bash", "", SETUP],
    ["a program of setup.sh", "rm /usr/bin/tee", "", SETUP],
    ["a program of the health check", "rm /usr/bin/tee", 'healthcheck = { command = "echo | tee", retries = 1 }', {}],
    ["the user", "userdel -f nobody; kill -9 -1", 'agent.user = "nobody"', {}],
  ])("an agent that deletes %s of the next step gets 0 for it and the rest", async (_name, damage, b, more) => {
    const files = { "solution/solve.sh": `#!/bin/sh\n${damage}`, "tests/test.sh": `#!/bin/sh\necho 1 >${REWARD}` };
    const { result } = await runTask(withSteps({ ...THREE, b }, { ...files, ...more }), onDebian());
    expect(result).toMatchObject({ rewards: { reward: 1 / 3 }, scoreWarnings: [{ code: "sandbox_broken" }] });
  });

  test.each([
    ["as the agent.user absent", 'agent.user = "absent"'],
    ["/work/data is read-only", ""],
  ])("a later step that never could begin is the task's error: %s", async (message, b) => {
    const files = withSteps({ a: "", b }, { "steps/b/workdir/data/x": "" }, 'environment.workdir = "/work"');
    const { result } = await runTask(files, onDebian({ mounts: [`${makeTask()}:/work/data:ro`] }));
    const error = { code: "invalid_task", message: expect.stringContaining(message) };
    expect(result).toMatchObject({ rewards: null, error });
  });

  test("logs that a service shares lose the tests' output between steps, and keep the rest", async () => {
    const { debian } = engine.images;
    const side = { image: debian, command: "sleep infinity", volumes: ["${HOST_VERIFIER_LOGS_PATH}:/shared"] };
    const files = withSteps(
      TWO,
      {
        "environment/docker-compose.yaml": JSON.stringify({ services: { side } }),
        "steps/a/solution/solve.sh": "cd /logs/verifier; mkdir calls; touch calls/first",
        "solution/solve.sh": "cd /logs/verifier; find . -type f",
        "tests/test.sh": `cd /logs/verifier; touch report calls/report; echo 1 >${REWARD}`,
      },
      `environment.docker_image = "${debian}"`,
    );
    const { read } = await runTask(files, { env: docker });
    expect(read("steps/b/agent.log")).toBe("./calls/first\n");
  });

  test("a fresh verifier gets a service's artifact, and main goes on to the next step", async () => {
    const { debian } = engine.images;
    const step = `${FRESH}
      verifier.collect = [{ service = "side", command = "touch /tmp/evidence" }]
      artifacts = [{ service = "side", source = "/tmp/evidence" }]`;
    const files = withSteps(
      { a: step, b: "" },
      {
        "environment/docker-compose.yaml": `services:\n  side: { image: "${debian}", command: sleep infinity }`,
        "steps/a/tests/Dockerfile": `FROM ${debian}\nCOPY test.sh /tests/`,
        "steps/a/tests/test.sh": passIf("test -f /tmp/evidence; test ! -f done"),
        "steps/b/solution/solve.sh": "true",
      },
      `environment.docker_image = "${debian}"`,
    );
    const { result } = await runTask(files, { env: docker });
    expect(result).toMatchObject({ error: null, rewards: { reward: 1 } });
  });

  test.each([
    ["steps", withSteps(TWO, { "tests/.harborignore": "" })],
    ["no steps", { "tests/.harborignore": "" }],
  ])("an attempt from a shared set-up has its own copy of the tests, in a task with %s", async (_name, files) => {
    const harnessParams = { setup: "true", command: "touch done" };
    const options = { ...onDebian(), harness: "command", harnessParams, attempts: 2, taskConcurrency: 1 };
    const { results } = await runTask(files, options);
    expect(results[1]).toMatchObject({ setup: { fromSnapshot: true }, rewards: { reward: 1 } });
  });

  test("a mounted /tests or /logs/agent keeps the user's files", async () => {
    const dirs = [makeTask(), makeTask()];
    const mounts = ["/tests", "/logs/agent"].map((target, index) => `${dirs[index]}:${target}`);
    const files = withSteps(TWO, { "steps/b/solution/solve.sh": "[ ! -f /tests/test.sh ] || rm done" });
    const { result } = await runTask(files, onDebian({ mounts }));
    expect(result).toMatchObject({ error: null, rewards: { reward: 1 } });
    for (const dir of dirs) expect(readFileSync(join(dir, "instruction.md"), "utf8")).toContain("Create");
  });
});
