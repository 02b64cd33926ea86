import { symlinkSync } from "node:fs";
import { join } from "node:path";
import docker from "@paddock/env-docker";
import hostProcess from "@paddock/env-host-process";
import { afterEach, describe, expect, test, vi } from "vitest";
import { planAttempt } from "../src/episode/plan/plan-episode.js";
import { settingsOf } from "../src/run-options.js";
import { loadTask } from "../src/task/load-task.js";
import { stageTask } from "../src/task/stage-task.js";
import { makeTask, newFolder, passIf, runTask } from "./fixtures.js";

const COMPOSE = "environment/docker-compose.yaml";
const withoutServices = { ...docker, id: "single", capabilities: { ...docker.capabilities, services: false } };

const taskWith = (compose, files = {}) =>
  makeTask({ "environment/Dockerfile": "FROM scratch\n", [COMPOSE]: compose, ...files });

async function planOf(dir, options = {}) {
  const settings = await settingsOf({ benchmark: dir, harness: "nop", env: docker, ...options });
  const plan = await planAttempt(await stageTask(await loadTask({ name: "task", dir }), newFolder()), 1, settings);
  return { ...plan, dir, params: plan.spec.params, services: plan.spec.params.setup.services };
}

const plan = (compose, files, options) => planOf(taskWith(compose, files), options);
/** A file whose service `db` has these lines. */
const db = (...lines) => ["services:", "  db:", "    image: db", ...lines.map((line) => `    ${line}`), ""].join("\n");
const main = (...lines) => ["services:", "  main:", ...lines.map((line) => `    ${line}`), ""].join("\n");
const readDb = async (lines, files, options) => (await plan(db(...lines), files, options)).services.db;

afterEach(() => vi.unstubAllEnvs());

// The values that these two groups expect are those that `docker compose config` prints.
describe("variables", () => {
  const toml = { "task.toml": '[environment]\ncpus = 2\nmemory_mb = 512\nenv = { SET = "v", EMPTY = "" }' };

  test.each([
    ["$SET ${SET} $$SET $ $1", "v v $SET $ $1"],
    ["${EMPTY:-a} ${EMPTY-b} ${NONE-c} ${NONE:-${SET}}d}", "a  c vd}"],
    ["${SET:+a} ${EMPTY:+b} ${EMPTY+c} ${NONE+d}", "a  c "],
    ["${NONE:-{a}} ${SET:?needed}", "{a} v"],
    ["${CPUS} ${MEMORY} ${ENV_AGENT_LOGS_PATH}", "2 512M /logs/agent"],
  ])("%s", async (text, value) => {
    expect((await readDb([`environment: { A: '${text}' }`], toml)).env).toEqual({ A: value });
  });

  test("unquoted numbers and booleans", async () => {
    const { env } = await readDb(["environment: { A: 1.10, B: True, C: 010, D: 0x1f, E: yes, F: 1000000.0, G: 0 }"]);
    expect(env).toEqual({ A: "1.1", B: "true", C: "8", D: "31", E: "yes", F: "1e+06", G: "0" });
  });

  test("an env file, also as Windows saves it", async () => {
    const lines = [
      "# note",
      "A=1 # note",
      'export B="x\\ny $A \\$A"',
      "C='$A \\n'",
      "D: y",
      "SET",
      "F=a#b",
      " G = z z ",
    ];
    const env = { A: "1", B: "x\ny 1 $A", C: "$A \\n", D: "y", SET: "v", F: "a#b", G: "z z" };
    for (const text of [lines.join("\n"), `\ufeff${lines.join("\r\n")}\r\n`]) {
      expect((await readDb(["env_file: a.env"], { ...toml, "environment/a.env": text })).env).toEqual(env);
    }
  });

  test("environment wins over a later file, and that over an earlier one", async () => {
    const files = { "environment/a.env": "A=a\nB=a\nC=a\nD=a", "environment/b.env": "B=b$A\nC=b" };
    const lines = ["env_file: [a.env, b.env, { path: c.env, required: false }]", "environment: [C=own=, D]"];
    expect((await readDb(lines, files)).env).toEqual({ A: "a", B: "ba", C: "own=" });
  });

  test("Harbor's win over the task's, those over the host's, and those over .env", async () => {
    vi.stubEnv("TWO", "from the host").stubEnv("THREE", "from the host");
    const files = {
      "task.toml": '[environment]\ncpus = 1\nenv = { CPUS = "task", TWO = "task" }',
      "environment/.env": "THREE=file\nFOUR=file",
    };
    const { env } = await readDb(["environment: [CPUS, TWO, THREE, FOUR]"], files, { passEnv: ["TWO", "THREE"] });
    expect(env).toEqual({ CPUS: "1", TWO: "task", THREE: "from the host", FOUR: "file" });
  });

  test("the host's are empty, with a warning, until they are passed. Then they are redacted", async () => {
    vi.stubEnv("HOST_VALUE", "private-value");
    const compose = db("env_file: a.env", "environment: [A=$HOST_VALUE, HOST_VALUE]");
    const files = { "environment/a.env": "B=${HOST_VALUE}" };
    const denied = await plan(compose, files);
    expect(denied.services.db.env).toEqual({ A: "", B: "" });
    expect(denied.warnings).toEqual([expect.stringMatching(/empty: HOST_VALUE\..*--pass-env/)]);
    const passed = await plan(compose, files, { passEnv: ["HOST_VALUE"] });
    expect(new Set(Object.values(passed.services.db.env))).toEqual(new Set(["private-value"]));
    expect(JSON.stringify(passed.spec.redactedParams)).not.toContain("private-value");
  });
});

describe("a service", () => {
  test.each([
    [`command: sh -c "a 'b'" c\\ d ''`, { command: ["sh", "-c", "a 'b'", "c d", ""] }],
    ['entrypoint: ""', { entrypoint: [] }],
    ["user: 1000", { user: "1000" }],
    ["restart: on-failure:3", { restart: "on-failure", max_restarts: 3 }],
    ["restart: unless-stopped", { restart: "always" }],
    ["depends_on: [main]", { depends_on: { main: "started" } }],
    [
      "depends_on: { main: { condition: service_healthy }, gone: { required: false } }",
      { depends_on: { main: "healthy" } },
    ],
    ["healthcheck: { test: a || b, interval: 1m30s }", { healthcheck: { command: "a || b", interval_seconds: 90 } }],
    [
      "healthcheck: { test: [CMD, a, b], timeout: 500ms }",
      { healthcheck: { command: ["a", "b"], timeout_seconds: 0.5 } },
    ],
    ["healthcheck: { disable: true }", { healthcheck: false }],
    ["deploy: { resources: { limits: { cpus: '0.5', memory: 1.5G } } }", { cpu: 0.5, memory_mb: 1536 }],
    ["shm_size: 67108864", { shm_size_mb: 64 }],
    [
      "ulimits: { nofile: 9, stack: { soft: -1, hard: 5 } }",
      { ulimits: { nofile: { soft: 9, hard: 9 }, stack: { soft: -1, hard: 5 } } },
    ],
    ["tmpfs: /a:size=1m", { mounts: [{ type: "tmpfs", target: "/a", options: "size=1m" }] }],
    [
      "volumes: [{ type: tmpfs, target: /a/, tmpfs: { mode: 01777 } }]",
      { mounts: [{ type: "tmpfs", target: "/a", options: "mode=1777" }] },
    ],
    ["extra_hosts: ['a:::1', b=10.0.0.1]", { extra_hosts: { a: "::1", b: "10.0.0.1" } }],
    ["container_name: other", { networks: { default: { aliases: ["other"] } } }],
    ["network_mode: none", { networks: {} }],
    ["network_mode: service:main", { networks: undefined, network_of: "main", depends_on: { main: "started" } }],
    ["cap_add: [cap_setuid]", { cap_add: ["SETUID"] }],
    ["x-note: 1\n    expose: [80]\n    labels: [a]\n    environment:", {}],
  ])("%s", async (line, params) => {
    expect(await readDb([line])).toEqual({ image: "db", networks: { default: {} }, ...params });
  });

  test("a command ends at a shell operator, with a warning", async () => {
    const { services, warnings } = await plan(db("command: a b && c"));
    expect(services.db.command).toEqual(["a", "b"]);
    expect(warnings).toEqual([expect.stringContaining('ends at its "&"')]);
  });

  test("anchors, builds, an image that another service builds, and profiles", async () => {
    const { services, dir } = await plan(
      `x-base: &base { image: built, user: app }
services:
  one: { <<: *base, build: { context: .., dockerfile: environment/side/Other, target: last, args: [A=1] } }
  two: { <<: *base, user: root }
  three: { build: side }
  tool: { image: tool, profiles: [debug] }`,
      { "environment/side/Other": "", "environment/side/Dockerfile": "" },
    );
    const side = join(dir, "environment/side");
    const built = { build_context: dir, dockerfile: `${side}/Other`, build_target: "last", build_args: { A: "1" } };
    expect(Object.keys(services)).toEqual(["main", "one", "two", "three"]);
    expect(services).toMatchObject({
      one: { ...built, user: "app" },
      two: { ...built, user: "root" },
      three: { build_context: side, dockerfile: `${side}/Dockerfile` },
    });
  });

  test("the task's files are copied, and a missing path is an empty folder", async () => {
    const compose = `${db("volumes: [./a:/a:ro, '${CONTEXT_DIR}/../b:/b', ./new:/c, data:/d, /e]")}volumes: { data: }`;
    const { services, dir } = await plan(compose, { "environment/a": "", "b/file": "" });
    expect(services.db.mounts).toEqual([
      { type: "copy", source: join(dir, "environment/a"), target: "/a", read_only: true },
      { type: "copy", source: join(dir, "b"), target: "/b" },
      { type: "volume", source: expect.any(String), no_copy: true, target: "/c" },
      { type: "volume", source: "data", target: "/d" },
      { type: "volume", target: "/e" },
    ]);
  });

  test("under the task's own policy, services without networks share main's loopback", async () => {
    const compose = `${db()}  apart: { image: a, networks: [default] }`;
    const { services } = await plan(compose, { "task.toml": 'agent.network_mode = "no-network"' });
    expect([services.db.network_of, services.apart.network_of]).toEqual(["main", undefined]);
    const usersPolicy = await plan(compose, {}, { envParams: { network_policy: "no-network" } });
    expect(usersPolicy.services.db.network_of).toBeUndefined();
  });

  test.each([
    ['agent.network_mode = "no-network"', "main"],
    ['verifier.network_mode = "no-network"', "main"],
    ['verifier = { network_mode = "no-network", environment_mode = "separate" }', undefined],
  ])("the loopback follows a later step's %s", async (setting, owner) => {
    const { services, steps } = await plan(db(), {
      "task.toml": `[[steps]]\nname = "a"\n[[steps]]\nname = "b"\n${setting}`,
      "steps/a/instruction.md": "Do a.",
      "steps/b/instruction.md": "Do b.",
    });
    expect(services.db.network_of).toBe(owner);
    if (!owner) expect(steps[1].verifier.spec.params.setup.services.db.network_of).toBe("main");
  });
});

describe("main", () => {
  const older = main(
    "build: { context: '${CONTEXT_DIR}' }",
    "image: ${MAIN_IMAGE_NAME}",
    "command: [sh, -c, sleep infinity]",
    "network_mode: ${NETWORK_MODE:-bridge}",
    "tty: true",
    "environment: [A=file, B=file]",
    "volumes: ['${HOST_AGENT_LOGS_PATH}:${ENV_AGENT_LOGS_PATH}']",
    "deploy: { resources: { limits: { cpus: '${CPUS}', memory: 1G } } }",
  );

  test.each([docker, withoutServices])("needs no services on $id if ordinary params say it all", async (env) => {
    const toml = '[environment]\ncpus = 2\nmemory_mb = 64\nenv.B = "toml"';
    const { params, dir } = await plan(older, { "task.toml": toml }, { env });
    expect(params.setup.services).toBeUndefined();
    expect(params).toMatchObject({
      setup: { dockerfile: join(dir, "environment/Dockerfile"), image_startup: "entrypoint" },
      resources: { cpu: 2, memory_mb: 1024 },
      env_variables: { A: "file", B: "toml" },
    });
  });

  test.each([
    ["", "toml"],
    ["image: file", "file"],
    ["build: .", "toml"],
    ["build: .\n    image: ${MAIN_IMAGE_NAME}", undefined],
  ])("beside docker_image, %j gives the image %s", async (line, image) => {
    const { params } = await plan(main(line), { "task.toml": 'environment.docker_image = "toml"' });
    expect([params.setup.image, Boolean(params.setup.dockerfile)]).toEqual([image, !image]);
  });

  test.each(["command:", "command: []"])("%j brings back the image's CMD", async (line) => {
    expect((await plan(main(line))).params.setup.image_startup).toBe("command");
    expect((await readDb([line])).command).toBeUndefined();
  });

  test("alone, it can do without its entrypoint and its network", async () => {
    const { params } = await plan(main("entrypoint: []", "network_mode: none"), {}, { env: withoutServices });
    expect([params.setup.image_startup, params.network_policy.network_mode]).toEqual(["none", "no-network"]);
  });

  test("a provider without services takes what it has options for, and refuses the rest by name", async () => {
    const options = { env: withoutServices };
    expect((await plan(main("user: app", "command: serve"), {}, options)).params).toMatchObject({
      user: "app",
      command: ["serve"],
    });
    await expect(plan(main("volumes: [.:/a]"), {}, options)).rejects.toThrow(
      /:3: services.main.volumes: single cannot/,
    );
    await expect(plan(db(), {}, options)).rejects.toThrow(/:2: services.db: single cannot run services/);
  });

  test("on host_process, with variables, a working directory and a health check", async () => {
    const files = (check) => ({
      [COMPOSE]: main("environment: [A=1]", "working_dir: /srv", `healthcheck: { test: '${check}', retries: 1 }`),
      "tests/test.sh": passIf('[ "$A" = 1 ]; [ "${PWD##*/}" = srv ]; [ "$(ls)" = done ]'),
    });
    expect((await runTask(files("true"), { env: hostProcess })).result.rewards).toEqual({ reward: 1 });
    expect((await runTask(files("false"), { env: hostProcess })).result.error.code).toBe("healthcheck_failed");
  });

  test("a fresh verifier has the task's services, unless it has an image or a Compose file of its own", async () => {
    const namesWith = async (files) => {
      const { verifier } = await plan(db(), { "task.toml": 'verifier.environment_mode = "separate"', ...files });
      return Object.keys(verifier.spec.params.setup.services ?? {});
    };
    const own = { "tests/Dockerfile": "FROM scratch" };
    expect(await namesWith({})).toEqual(["main", "db"]);
    expect(await namesWith(own)).toEqual([]);
    expect(await namesWith({ ...own, "tests/docker-compose.yaml": "services: { j: { image: j } }" })).toEqual([
      "main",
      "j",
    ]);
  });
});

describe("an untrusted file", () => {
  test.each([
    ["privileged: true", "privileged", { privileged: true }],
    ["cap_add: [cap_sys_ptrace]", "cap_add=SYS_PTRACE", { cap_add: ["SYS_PTRACE"] }],
    ["security_opt: [seccomp=unconfined]", "security_opt=seccomp=unconfined", { security_opt: ["seccomp=unconfined"] }],
    ["devices: [/dev/fuse:/dev/fuse]", "devices=/dev/fuse", { devices: ["/dev/fuse:/dev/fuse"] }],
    ["sysctls: [net.core.somaxconn=9]", "sysctls=net.core.somaxconn", { sysctls: { "net.core.somaxconn": "9" } }],
    ["ulimits: { rtprio: 9 }", "ulimits=rtprio", { ulimits: { rtprio: { soft: 9, hard: 9 } } }],
    ["pids_limit: -1", "pids_limit", { pids_limit: -1 }],
    [
      "volumes: [/srv/a/../data/:/a]",
      "volumes=/srv/data",
      { mounts: [{ type: "bind", source: "/srv/data", target: "/a" }] },
    ],
    ["ports: ['80:80']", "ports", {}],
  ])("needs an allowance for %s", async (line, allowance, params) => {
    const others = ["cap_add=NET_ADMIN", "volumes=/srv"];
    await expect(readDb([line], {}, { allowCompose: others })).rejects.toMatchObject({
      code: "unsupported",
      message: expect.stringMatching(new RegExp(`:4: services.db.*--allow-compose ${allowance}$`)),
    });
    const allowed = await readDb([line], {}, { allowCompose: [allowance] });
    expect(allowed).toEqual({ image: "db", networks: { default: {} }, ...params });
  });

  test("an allowance must be a known one", async () => {
    await expect(readDb([], {}, { allowCompose: ["cap_add"] })).rejects.toThrow(/allowCompose.0: expected privileged/);
  });

  test.each([
    ["pid: host", "unsupported", /:4: services.db.pid: this key is not supported/],
    ["network_mode: host", "unsupported", /network_mode: "host" would join/],
    ["network_mode: container:other", "unsupported", /network_mode/],
    ["extra_hosts: [a:host-gateway]", "unsupported", /extra_hosts/],
    ["extends: { file: other.yaml }", "unsupported", /services.db.extends/],
    ["build: { network: host }", "unsupported", /services.db.build.network/],
    ["build: https://example.test/a.git", "unsupported", /remote context/],
    ["volumes: [../../other:/a]", "unsupported", /outside the task's folder/],
    ["volumes: [~/a:/a]", "unsupported", /outside the task's folder/],
    ["volumes: [./a:/a:rshared]", "unsupported", /"rshared"/],
    ["\nvolumes: { a: { driver_opts: { o: bind } } }", "unsupported", /volumes.a.driver_opts/],
    ["\nnetworks: { a: { external: true } }", "unsupported", /networks.a.external/],
    ["\ninclude: [other.yaml]", "unsupported", /include/],
    ["build: ../..", "invalid_task", /context: \.\.\/\.\. is outside/],
    ["build: { dockerfile: ../../Dockerfile }", "invalid_task", /dockerfile: .* is outside/],
    ["env_file: ../../a.env", "invalid_task", /is outside/],
    ["env_file: a.env", "invalid_task", /the task has no environment\/a.env/],
    ["volumes: ['${NONE}:/a']", "invalid_task", /expected source:target.*empty: NONE/],
    ["volumes: [a/b:/a]", "invalid_task", /no volume "a\/b"/],
    ["networks: [constructor]", "invalid_task", /networks.constructor/],
    ["depends_on: [other]", "invalid_task", /depends_on.other/],
    ["depends_on: [db]", "invalid_spec", /docker-compose.yaml:4.*cycle/],
    ["user: ${NONE:?}", "invalid_task", /--pass-env NONE/],
    ["user: ${NONE", "invalid_task", /no valid variable/],
    ["command: a 'b", "invalid_task", /unclosed quote/],
    ["mem_limit: lots", "invalid_task", /mem_limit: expected a size/],
    ["healthcheck: { interval: 5 }", "invalid_task", /interval: expected a duration/],
    ["image: twice", "invalid_task", /:4:\d+: "image" is set twice/],
  ])("%j is refused", async (line, code, message) => {
    await expect(readDb([line])).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  });

  test.each(["volumes: [./link:/a]", "build: link", "env_file: link/task.toml"])(
    "%s follows no link out",
    async (line) => {
      const dir = taskWith(db(line));
      symlinkSync(makeTask(), join(dir, "environment/link"));
      await expect(planOf(dir)).rejects.toThrow(/links out of the task's folder/);
    },
  );

  test("aliases and variables cannot expand without end", async () => {
    const levels = Array.from({ length: 30 }, (_, level) => level);
    const aliases = levels.map((level) => `x-${level + 1}: &a${level + 1} [*a${level}, *a${level}]`);
    await expect(plan(["x-0: &a0 a", ...aliases].join("\n"))).rejects.toThrow(/limit of 50000 values/);
    const doubling = ["A=a", ...levels.map(() => "A=$A$A")].join("\n");
    await expect(plan(db(), { "environment/.env": doubling })).rejects.toThrow(/\.env:\d+: .*limit of 4 MiB/);
    await expect(readDb([`user: '${"${A:-".repeat(40)}${"}".repeat(40)}'`])).rejects.toThrow(/deeper than 32/);
  });

  test.each([
    'artifacts = [{ source = "/a", service = "bd" }]',
    'verifier.collect = [{ command = "a", service = "bd" }]',
  ])("%s names no service", async (toml) => {
    await expect(plan(db(), { "task.toml": toml })).rejects.toThrow(/no service "bd". Use one of main, db/);
  });
});
