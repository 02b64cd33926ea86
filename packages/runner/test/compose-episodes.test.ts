import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { listOwned, PaddockError } from "@paddock/core";
import docker from "@paddock/env-docker";
import { findEngine, findLab } from "@paddock/lab";
import { afterAll, describe, expect, test, vi } from "vitest";
import { makeTask, passIf, run } from "./fixtures.js";

const engine = findEngine();
const lab = engine && findLab();
Object.assign(process.env, engine?.env);

const labels = { "test.run": randomUUID() };
const SERVE = "mkdir -p /www; echo up >/www/state; exec httpd -f -p 8000 -h /www";
const healthcheck = { test: "wget -qO- http://127.0.0.1:8000/state", interval: "1s", retries: 60 };
const server = (first = ":", more = {}) => ({
  image: engine.images.busybox,
  command: ["sh", "-c", `${first}; ${SERVE}`],
  healthcheck,
  ...more,
});

/** JSON is YAML too. */
function composeTask(compose, { toml = "", ...files } = {}) {
  return makeTask({
    "task.toml": `environment.docker_image = "${engine.images.busybox}"\n${toml}`,
    "environment/docker-compose.yaml": JSON.stringify(compose),
    ...files,
  });
}

const onDocker = (dir, { envParams, ...options } = {}) =>
  run(dir, { env: docker, envParams: { labels, ...envParams }, ...options });

afterAll(async () => {
  vi.unstubAllEnvs();
  if (!engine) return;
  const left = (await listOwned(docker)).filter((resource) => resource.labels["test.run"] === labels["test.run"]);
  expect(left).toEqual([]);
});

describe.skipIf(!engine).concurrent("a Compose task on Docker", () => {
  test("saves each service's log without secrets, and collects from a service", async () => {
    vi.stubEnv("SIDE_VALUE", "private-value");
    const { result, read } = await onDocker(
      composeTask(
        {
          services: { db: server('echo "started with $$SIDE_VALUE" >&2', { environment: ["SIDE_VALUE"], user: "0" }) },
        },
        {
          toml: `environment.env.MAINS = "set"
artifacts = [{ source = "/tmp/dump", service = "db" }]
verifier.collect = [{ service = "db", command = 'cat /www/state >/tmp/dump; echo "[$MAINS]" >>/tmp/dump' }]`,
          "tests/test.sh": passIf("test -f done; test ! -e docker-compose.yaml; wget -qO- db:8000/state"),
        },
      ),
      { passEnv: ["SIDE_VALUE"] },
    );
    expect(result).toMatchObject({ error: null, rewards: { reward: 1 }, warnings: [] });
    expect(read("services/db.log")).toBe("started with [redacted]\n");
    expect(read("artifacts/tmp/dump")).toBe("up\n[]\n");
  });

  test.each([
    ["exits", { command: ["sh", "-c", "echo no luck; exit 3"] }, "open_failed"],
    ["stays unhealthy", { healthcheck: { test: "false", interval: "200ms", retries: 2 } }, "healthcheck_failed"],
  ])("a service that %s is an unscored error with its name and log", async (_, settings, code) => {
    const { result } = await onDocker(composeTask({ services: { db: server("echo no luck", settings) } }));
    expect(result).toMatchObject({ rewards: null, error: { code, phase: "setup", service: "db" } });
    expect(result.error.message).toMatch(/db.*no luck/s);
  });

  test("attempts share no volume, copy or snapshot, and leave the task's folder alone", async () => {
    const volumes = ["data:/data", "./files:/files"];
    const dir = composeTask(
      {
        services: { main: { volumes }, db: server("echo db >>/data/log; echo db >>/files/log", { volumes }) },
        volumes: { data: null },
      },
      {
        "environment/files/log": "task\n",
        "tests/test.sh": passIf('[ "$(cat /data/log /files/log | xargs)" = "db agent task db agent" ]'),
      },
    );
    const harnessParams = { setup: "true", command: "echo agent | tee -a /data/log /files/log" };
    const { results } = await onDocker(dir, { attempts: 2, harness: "command", harnessParams });
    const alone = {
      rewards: { reward: 1 },
      setup: { fromSnapshot: false, reason: expect.stringContaining("services") },
    };
    expect(results).toMatchObject([alone, alone]);
    expect(readFileSync(join(dir, "environment/files/log"), "utf8")).toBe("task\n");
  });

  test("what a service writes to the verifier's logs stays, and a reward that the agent writes does not", async () => {
    const volumes = ["${HOST_VERIFIER_LOGS_PATH}:${ENV_VERIFIER_LOGS_PATH}"];
    const answer = "(until [ -e /logs/verifier/call ]; do sleep 0.1; done; touch /logs/verifier/answer) & :";
    const { result } = await onDocker(
      composeTask(
        { services: { judge: server(answer, { volumes }) } },
        {
          "solution/solve.sh": `#!/bin/sh\ncd /logs/verifier; echo '{"forged": 1}' >reward.json; touch call
until [ -e answer ]; do sleep 0.1; done`,
          "tests/test.sh": passIf("test -f /logs/verifier/answer"),
        },
      ),
    );
    expect(result.rewards).toEqual({ reward: 1 });
  });

  test.each([
    ["a folder inside them", "./logs/verifier/judge:/out", "/out", true],
    ["a folder around them", ".:/out", "/out/logs/verifier/judge", true],
    ["only a folder beside them", "./logs/judge:/out", "/out", false],
  ])("the verifier's logs are shared or not with a service that mounts %s", async (_, volume, folder, isShared) => {
    const answer = `(until [ -e ${folder}/call ]; do sleep 0.1; done; touch ${folder}/answer) & :`;
    const place = isShared ? "/logs/verifier/judge" : "/logs/judge";
    const { result } = await onDocker(
      composeTask(
        { services: { main: { volumes: ["./logs:/logs"] }, judge: server(answer, { volumes: [volume] }) } },
        {
          "environment/logs/judge/empty": "",
          "environment/logs/verifier/judge/empty": "",
          "solution/solve.sh": `#!/bin/sh\nmkdir /logs/verifier/planted; cd ${place}; touch call
until [ -e answer ]; do sleep 0.1; done`,
          "tests/test.sh": passIf(`test -f ${place}/answer; test ${isShared ? "" : "!"} -e /logs/verifier/planted`),
        },
      ),
    );
    expect(result).toMatchObject({ error: null, rewards: { reward: 1 } });
  });

  test("a fresh verifier gets main's artifact before a service's, and scores without a missing one", async () => {
    const { result, pathOf } = await onDocker(
      composeTask(
        { services: { db: server("echo db | tee /tmp/same /tmp/own") } },
        {
          toml: `verifier.environment_mode = "separate"
artifacts = [${["same", "own", "missing"].map((name) => `{ source = "/tmp/${name}", service = "db" }`)}, "/tmp/same"]`,
          "solution/solve.sh": "#!/bin/sh\necho main | tee /tmp/same >/logs/agent/note",
          "tests/test.sh": passIf('[ "$(cat /tmp/same /tmp/own | xargs)" = "main db" ]; wget -qO- db:8000/state'),
        },
      ),
    );
    expect(result.rewards).toEqual({ reward: 1 });
    expect(result.warnings).toEqual([
      expect.stringContaining("overlaps"),
      expect.stringContaining("/tmp/missing of db"),
    ]);
    expect(result.usage).not.toBeNull();
    for (const name of ["logs/agent/note", "services/db.log", "verifier-services/db.log"]) {
      expect(existsSync(pathOf(name)), name).toBe(true);
    }
  });

  test("an agent that ends a service is still scored", async () => {
    const volumes = ["box:/box"];
    const command = ["sh", "-c", "until [ -e /box/stop ]; do sleep 0.1; done; touch /box/stopped; exit 1"];
    const { result } = await onDocker(
      composeTask(
        {
          services: { main: { volumes }, db: { image: engine.images.busybox, command, volumes } },
          volumes: { box: null },
        },
        {
          toml: `verifier.environment_mode = "separate"
verifier.collect = [{ service = "db", command = "sleep 1; touch /tmp/dump" }]
artifacts = [{ source = "/tmp/dump", service = "db" }]`,
          "solution/solve.sh": "#!/bin/sh\ntouch /box/stop; until [ -e /box/stopped ]; do sleep 0.1; done",
          "tests/test.sh": passIf("test -f /tmp/dump"),
        },
      ),
    );
    expect(result).toMatchObject({ error: null, rewards: { reward: 0 } });
    expect(result.warnings).toContainEqual(expect.stringContaining("/tmp/dump of db"));
    expect(result.scoreWarnings).toEqual([
      { code: "service_exited", message: "The service db had exited with code 1 before the fresh verifier started" },
    ]);
  });

  test("a fresh verifier gets an artifact that holds mounts", async () => {
    const volumes = ["./data:/app/in/my data", "./fixed:/app/fixed:ro", "out:/app/fixed/out", "./one:/app/one"];
    const { result } = await onDocker(
      composeTask(
        { services: { main: { volumes, tmpfs: ["/app/scratch"] } }, volumes: { out: null } },
        {
          toml: 'verifier.environment_mode = "separate"\nartifacts = ["/app"]',
          "environment/data/old": "old\n",
          "environment/fixed/out/hidden": "",
          "environment/fixed/kept": "kept\n",
          "environment/one": "one\n",
          "solution/solve.sh": `#!/bin/sh\ncd /app; rm in/*/old; ln -s ../../top "in/my data/link"
for name in top in/beside "in/my data/new" fixed/out/new scratch/new one; do echo "$name" >>"$name"; done`,
          "tests/test.sh": passIf(`cd /app; test ! -e "in/my data/old"
[ "$(cat in/beside in/*/link in/*/new fixed/kept fixed/out/new scratch/new one | xargs)" = \\
  "in/beside top in/my data/new kept fixed/out/new scratch/new one one" ]`),
        },
      ),
    );
    expect(result).toMatchObject({ error: null, rewards: { reward: 1 } });
    expect(result.warnings).toEqual([expect.stringContaining("/app/fixed is read-only")]);
  });

  test("an agent that keeps main from stopping scores 0", async () => {
    const stop = () => Promise.reject(new PaddockError("provider_error", "main is stuck", { fromInside: true }));
    const create = async (spec, context) => {
      const driver = await docker.create(spec, context);
      const service = driver.service.bind(driver);
      return Object.assign(driver, {
        service: (name) => (name === "main" ? { ...service(name), stop } : service(name)),
      });
    };
    const toml = 'verifier.environment_mode = "separate"\nartifacts = [{ source = "/www/state", service = "db" }]';
    const { result } = await onDocker(composeTask({ services: { db: server() } }, { toml }), {
      env: { ...docker, create },
    });
    expect(result).toMatchObject({ error: null, rewards: { reward: 0 }, scoreWarnings: [{ code: "sandbox_broken" }] });
  });

  test.skipIf(!lab)("score warnings name a service that was blocked or has died", async () => {
    const volumes = ["box:/box"];
    const script = "until [ -e /box/go ]; do sleep 0.1; done; wget -qO- http://denied.test/; exit 137";
    const { result, summary } = await onDocker(
      composeTask(
        {
          services: {
            main: { volumes },
            db: server(`httpd -p 8000 -h /etc; ${script}`, { volumes, healthcheck: undefined }),
            job: { image: engine.images.busybox, command: ["true"] },
          },
          volumes: { box: null },
        },
        {
          "tests/test.sh": passIf("touch /box/go; while wget -qO- db:8000/passwd; do sleep 0.2; done; sleep 5; false"),
        },
      ),
      { envParams: { network_policy: { network_mode: "allowlist", allowed_hosts: ["allowed.test"] } } },
    );
    expect(result.rewards).toEqual({ reward: 0 });
    expect(result.scoreWarnings.map(({ message }) => message)).toEqual([
      expect.stringMatching(/^The service db was denied the network \(denied\.test\) by/),
      expect.stringMatching(/^The service db had exited with code 137 by the end of the tests/),
    ]);
    expect(summary.scoreWarningCodes).toEqual({ verifier_network_blocked: 1, service_exited: 1 });
  });

  test("under the task's own policy, a service answers on the loopback and by its name", async () => {
    const { result } = await onDocker(
      composeTask(
        { services: { main: { depends_on: { db: { condition: "service_healthy" } } }, db: server() } },
        {
          toml: 'environment.network_mode = "no-network"',
          "tests/test.sh": passIf("wget -qO- 127.0.0.1:8000/state; wget -qO- db:8000/state"),
        },
      ),
    );
    expect(result).toMatchObject({ error: null, rewards: { reward: 1 } });
  });

  test.skipIf(!lab)("blocked traffic names the service", async () => {
    const { result } = await onDocker(
      composeTask(
        { services: { db: server("wget -qO- http://denied.test/") } },
        { "solution/solve.sh": "#!/bin/sh\nwget -qO- http://other.test/ || touch done" },
      ),
      { envParams: { network_policy: { network_mode: "allowlist", allowed_hosts: ["allowed.test"] } } },
    );
    expect(result.rewards).toEqual({ reward: 1 });
    const blocked = new Set(result.blockedTraffic.events.map(({ service, host }) => `${service} ${host}`));
    expect(blocked).toEqual(new Set(["db denied.test", "main other.test"]));
  });
});
