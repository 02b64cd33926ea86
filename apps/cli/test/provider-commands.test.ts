import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, it, vi } from "vitest";
import { commandLine, folderWith, paddock, start, startOnTerminal } from "./fixtures.js";

const HOST_PROCESS = fileURLToPath(new URL("../../../packages/env-host-process/dist/index.js", import.meta.url));
const CLOSE = ["--filter", "is gone when close resolves"];
const withCreate = (body) =>
  folderWith({
    "p.mjs": `import host from ${JSON.stringify(HOST_PROCESS)};
      export default { ...host, id: "odd", async create(spec, context) { ${body}; return host.create(spec, context); } };`,
  });

describe.concurrent("paddock conformance", () => {
  it("prints a line with the evidence for each check, and exits 0 with one unverified", async () => {
    const { code, stdout } = await paddock(["conformance", "host_process", ...CLOSE, "--filter", "from outside"]);
    expect(stdout.split("\n")).toEqual([
      expect.stringMatching(/^passed +cleanup: is gone when close resolves +the provider's own list/),
      expect.stringMatching(/^unverified +cleanup: reports a sandbox .* only an isolated/),
      "",
      "host_process: 1 passed, 0 failed, 1 unverified",
      "",
    ]);
    expect(code).toBe(0);
  });

  it("prints JSON with progress beside it, and hands sizes and the module on", async () => {
    const flags = ["--json", "--filter", "idle", "--filter", "collectable when", "--size", "idleSeconds=0.1"];
    const { stdout, stderr } = await paddock(["conformance", "./p.mjs", ...flags], { cwd: withCreate("") });
    expect(JSON.parse(stdout)).toMatchObject({
      provider: "odd",
      results: [{ detail: expect.stringContaining("0.1 s") }, { status: "passed" }],
      counts: { passed: 2 },
    });
    expect(stderr).toContain("[1/2] passed cleanup: stays alive while idle");
  });

  it("exits 1 on a failure, with the params of both sources in force and their secrets hidden", async () => {
    const cwd = withCreate('throw new Error("\\x1b[2J" + Object.entries(spec.params.env_variables).sort().join(" "))');
    const config = join(folderWith({ "c.yaml": "environment: {params: {env_variables: {A: low, B: low}}}" }), "c.yaml");
    const params = '{"env_variables": {"B": "high", "C": "${HIDDEN}"}}';
    const flags = [...CLOSE, "--config", config, "--env-params", params];
    const { code, stdout } = await paddock(["conformance", "./p.mjs", ...flags], { cwd, env: { HIDDEN: "hunter22" } });
    expect(stdout).toMatch(/^failed .*\\u001b\[2JA,low B,high C,\[redacted\]/);
    expect(code).toBe(1);
  });

  it("goes on after a provider's uncaught exception", async () => {
    const cwd = withCreate(
      'if (!globalThis.once) setImmediate(() => { throw new Error("loose"); }); globalThis.once = 1',
    );
    const { code, stdout } = await paddock(["conformance", "./p.mjs", ...CLOSE, "--filter", "side by side"], { cwd });
    expect(stdout).toMatch(/^failed .*Uncaught exception: loose\npassed /);
    expect(code).toBe(1);
  });

  it.each([40, 80, 160])("fits a terminal of %i columns", async (columns) => {
    const line = commandLine(["conformance", "host_process", "--filter", "source wins"]);
    const { stdout } = await startOnTerminal(`stty cols ${columns}; ${line}`, { env: { NO_COLOR: "1", TERM: "xterm" } })
      .done;
    const shown = stdout.split("\r\n").map((row) => row.split("\r\x1b[K").at(-1));
    const rows = shown.slice(
      shown.indexOf("overrides") + 1,
      shown.findIndex((row) => row.startsWith("host_process:")),
    );
    expect(Math.max(...rows.map((row) => row.length))).toBeLessThanOrEqual(columns);
    expect(rows.join("").replace(/\s/g, "")).toMatch(/^passedtheuser's.*refusedbeforeanythingwascreated$/);
    expect(rows[0].includes("not advertised")).toBe(columns === 160);
  });

  it("removes its sandbox at Ctrl-C", async () => {
    const TMPDIR = folderWith();
    const flags = ["--filter", "idle", "--size", "idleSeconds=200"];
    const { child, done } = start(["conformance", "host_process", ...flags], { env: { TMPDIR } });
    await vi.waitUntil(() => readdirSync(TMPDIR).length > 0, { timeout: 100_000 });
    child.kill("SIGINT");
    expect((await done).code).toBe(130);
    expect(readdirSync(TMPDIR)).toEqual([]);
  });

  it.each([
    [["--filter", "nothing like this"], "No check matches"],
    [["--size", "bulk=20"], 'the nearest valid one is "bulkMb"'],
    [["--target", "allowed=http://allowed.test"], "give both allowed"],
    [["--target", "allowed=allowed.test", "--target", "denied=denied.test"], "network.allowed"],
    [["--env-params", '{"network_policy": "no-network"}'], "from --env-params"],
  ])("refuses %j", async (flags, message) => {
    const outcome = await paddock(["conformance", "host_process", ...flags]);
    expect(outcome).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
  });
});

describe.concurrent("paddock create-provider", () => {
  it.each([
    ["../up", "must start with a letter"],
    ["paddock-env-x", "Leave it out"],
    ["host_process", "@paddock/env-host-process has it"],
    ["mine", "exists already"],
  ])("refuses %s and changes nothing", async (name, message) => {
    const cwd = folderWith({ "paddock-env-mine/README.md": "Mine." });
    expect(await paddock(["create-provider", name], { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
    expect(readdirSync(cwd, { recursive: true })).toEqual(["paddock-env-mine", "paddock-env-mine/README.md"]);
    expect(readFileSync(join(cwd, "paddock-env-mine/README.md"), "utf8")).toBe("Mine.");
  });

  it("leaves no half-written package when npm is missing", async () => {
    const cwd = folderWith();
    const { code, stderr } = await paddock(["create-provider", "x"], { cwd, env: { PATH: cwd } });
    expect([code, readdirSync(cwd)]).toEqual([1, []]);
    expect(stderr).toContain("--no-vendor");
  });
});
