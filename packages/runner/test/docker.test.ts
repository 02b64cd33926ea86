import { randomUUID } from "node:crypto";
import { listOwned } from "@paddock/core";
import docker from "@paddock/env-docker";
import { findEngine, findLab } from "@paddock/lab";
import { afterAll, describe, expect, test } from "vitest";
import { BUNDLED, passIf, run, runTask } from "./fixtures.js";

const engine = findEngine();
const lab = engine && findLab();
Object.assign(process.env, engine?.env);

const labels = { "test.run": randomUUID() };
const onDocker = (params = {}, options = {}) => ({ env: docker, envParams: { labels, ...params }, ...options });
const onBusybox = (params, options) => onDocker({ image: engine.images.busybox, ...params }, options);
const dockerfile = (...lines) => [`FROM ${engine.images.busybox}`, ...lines].join("\n");

afterAll(async () => {
  if (!engine) return;
  expect((await listOwned(docker)).filter((resource) => resource.labels["test.run"] === labels["test.run"])).toEqual(
    [],
  );
});

describe.skipIf(!engine)("on Docker", () => {
  test.each([
    ["oracle", 1],
    ["nop", 0],
  ])("the bundled benchmark, 8 at a time, with %s scores %i", async (harness, mean) => {
    const { summary, result } = await run(BUNDLED, onBusybox({}, { harness, taskConcurrency: 8 }));
    expect(summary).toMatchObject({
      attempts: 8,
      unscored: 0,
      agentErrors: 0,
      rewards: { reward: { mean, count: 8 } },
    });
    expect(result.usage.cpuTimeMs).toBeGreaterThan(0);
  });

  test.concurrent("docker_image wins over a Dockerfile, with the task's limits and Harbor's paths", async () => {
    const { result } = await runTask(
      {
        "task.toml": `[environment]\ndocker_image = "${engine.images.busybox}"\ncpus = 1\nmemory_mb = 64\nworkdir = "/work/space"`,
        "environment/Dockerfile": "not a Dockerfile",
        "solution/solve.sh": "#!/bin/sh\n[ $0 = /solution/solve.sh ] && touch done",
        "tests/test.sh":
          passIf(`[ -f /work/space/done ]; [ ! -e Dockerfile ]; [ $0 = /tests/test.sh ]; [ $PADDOCK_LOGS_DIR = /logs ]
          cat /sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes | grep -x 67108864`),
      },
      onDocker({ workspace: "/elsewhere" }),
    );
    expect(result).toMatchObject({ rewards: { reward: 1 }, params: { resources: { cpu: 1, memory_mb: 64 } } });
  });

  test.concurrent.each([false, true])(
    "the ENTRYPOINT's service starts; use_image_command = %s",
    async (usesCommand) => {
      const { result } = await runTask(
        {
          "task.toml": `[environment]\nuse_image_command = ${usesCommand}
          healthcheck = { command = "wget -qO- 127.0.0.1:8000/start.sh${usesCommand ? " && test -f /from-cmd" : ""}", interval_sec = 0.1, retries = 300 }`,
          "environment/Dockerfile": dockerfile(
            "COPY start.sh /srv/",
            "WORKDIR /app",
            'ENTRYPOINT ["sh", "/srv/start.sh"]',
            'CMD ["sh", "-c", "touch /from-cmd; sleep 300"]',
          ),
          "environment/start.sh": '(sleep 1; httpd -p 8000 -h /srv) &\nexec "$@"',
          "solution/solve.sh": "wget -qO done 127.0.0.1:8000/start.sh",
          "tests/test.sh": passIf(
            `[ -s /app/done ]; wget -qO- 127.0.0.1:8000/start.sh; [ ${usesCommand ? "" : "!"} -e /from-cmd ]`,
          ),
        },
        onDocker({}, { killAgentProcesses: true }),
      );
      expect(result).toMatchObject({ rewards: { reward: 1 }, agentProcesses: { count: 0 } });
    },
  );

  test.concurrent("the set-up, the agent, collect commands and the verifier each run as their own user", async () => {
    const { result, read } = await runTask(
      {
        "task.toml": `environment.workdir = "/app"\nagent.user = 1001
          verifier = { user = "1002", collect = [{ command = "id -u", user = 1003 }] }`,
        "tests/test.sh": passIf('[ "$(cat agent) $(id -u)" = "1001 1002" ]'),
      },
      onBusybox(
        {},
        {
          harness: "command",
          harnessParams: { setup: "id -u", setup_user: 0, command: 'cat "$PADDOCK_INSTRUCTION_FILE" && id -u >agent' },
        },
      ),
    );
    expect(result.rewards).toEqual({ reward: 1 });
    expect(read("setup.log") + read("collect.log")).toBe("0\n1003\n");
  });

  test.concurrent("an image with a non-root USER and its own /tests works", async () => {
    const { result } = await runTask(
      {
        "task.toml": 'environment.workdir = "/app"',
        "environment/Dockerfile": dockerfile("RUN mkdir /tests && touch /tests/data", "USER 1500"),
        "tests/test.sh": passIf("[ -O done ]; [ $(id -u) = 1500 ]; [ -f /tests/data ]"),
      },
      onDocker(),
    );
    expect(result).toMatchObject({ rewards: { reward: 1 }, warnings: [] });
  });

  test.concurrent("a failed build is the task's error, with its log", async () => {
    const { result, read } = await runTask(
      { "environment/Dockerfile": dockerfile("RUN echo $((6 * 7)) apples; false") },
      onDocker(),
    );
    expect(result.error).toMatchObject({ code: "build_failed", phase: "setup" });
    expect(read("open.log")).toContain("42 apples");
  });

  test.concurrent("an agent that runs out of memory is reported so, and verified", async () => {
    const { result } = await runTask(
      {
        "task.toml": "environment.memory_mb = 32",
        "solution/solve.sh": "touch done; exec dd if=/dev/zero of=/dev/null bs=256M count=1",
      },
      onBusybox(),
    );
    expect(result).toMatchObject({ agent: { outcome: "out-of-memory" }, rewards: { reward: 1 } });
  });
});

describe.skipIf(!lab).concurrent("network policies", () => {
  const reach = (host) =>
    `if timeout 20 wget -qO /dev/null http://${host}/ 2>/dev/null; then echo open; else echo closed; fi`;
  const probing = (host) => ({ harness: "command", harnessParams: { setup: reach(host), command: reach(host) } });
  const verifier = (host) => `${reach(host)}; echo 1 >/logs/verifier/reward.txt`;
  const phases = (read) => ["setup", "agent", "verifier"].map((name) => read(`${name}.log`).trim());

  test("each phase runs under its own, and a wider verify policy gets a warning", async () => {
    const { result, read } = await runTask(
      { "task.toml": 'agent.network_mode = "no-network"', "tests/test.sh": verifier("allowed.test") },
      onBusybox({}, probing("allowed.test")),
    );
    expect(phases(read)).toEqual(["open", "closed", "open"]);
    expect(result.warnings).toEqual([
      expect.stringContaining("verify policy (public) is wider than the run policy (no-network)"),
    ]);
  });

  test("no task can undo the user's no-network", async () => {
    const { result, read } = await runTask(
      {
        "task.toml": 'agent.network_mode = "public"\nverifier.network_mode = "public"',
        "tests/test.sh": verifier("allowed.test"),
      },
      onBusybox({ network_policy: "no-network" }, probing("allowed.test")),
    );
    expect(phases(read)).toEqual(["closed", "closed", "closed"]);
    expect(result.differences.map(({ field }) => field)).toEqual(
      expect.arrayContaining(["run_network_policy", "verifier_network_policy"]),
    );
  });

  test("what an allowlist blocked is in the result", async () => {
    const allowlist = '{ network_mode = "allowlist", allowed_hosts = ["allowed.test"] }';
    const { result, read } = await runTask(
      { "task.toml": `agent = ${allowlist}\nverifier = ${allowlist}`, "tests/test.sh": verifier("allowed.test") },
      onBusybox({}, probing("denied.test")),
    );
    expect(phases(read)).toEqual(["open", "closed", "open"]);
    expect(result.blockedTraffic.events).toContainEqual(expect.objectContaining({ host: "denied.test", phase: "run" }));
    expect(result.warnings).toEqual([]);
  });
});
