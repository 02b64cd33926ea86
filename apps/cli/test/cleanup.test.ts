import { cpSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { listOwned, loadProvider, mergeParams } from "@paddock/core";
import { findEngine } from "@paddock/lab";
import { describe, expect, test } from "vitest";
import { folderWith, MAIN, paddock, resultsIn, start, startOnTerminal, startProgram, taskFiles } from "./fixtures.js";

const engine = findEngine();
Object.assign(process.env, engine?.env);

/** Task `a` ends at once. The others leave a detached process, say so, and wait. */
const AGENT = `
  process.on("SIGUSR2", () => { throw new Error("a stray exception"); });
  export async function run({ task, session }) {
    if (task.name === "a") return;
    const { stdout } = await session.exec("(sleep 300 & echo $!)");
    console.error("waiting " + task.name + " " + stdout.trim());
    await session.exec("trap '' TERM INT; sleep 300");
  }`;

const PROVIDERS = [
  { id: "host_process", params: {}, isReady: true },
  { id: "docker", params: { image: engine?.images.busybox }, isReady: Boolean(engine) },
];

function isRunning(pid) {
  const path = `/proc/${pid}/stat`;
  return existsSync(path) && !readFileSync(path, "utf8").includes(") Z ");
}

for (const { id, params, isReady } of PROVIDERS) {
  const flagsWith = (more) => ["--env", id, "--env-params", JSON.stringify({ ...params, ...more })];
  const options = { env: engine?.env };
  const ownedBy = async ({ pid }) =>
    (await listOwned(await loadProvider(id))).filter(({ ownerPid }) => ownerPid === pid);

  describe.skipIf(!isReady).concurrent(id, () => {
    test.each([
      [["SIGINT"], 130],
      [["SIGINT", "SIGINT"], 130],
      [["SIGTERM"], 130],
      [["SIGUSR2"], 1],
    ])("a run leaves nothing after %j, and keeps its results", async (signals, exitCode) => {
      const cwd = folderWith({
        "agent.mjs": AGENT,
        ...Object.assign({}, ...[..."abcd"].map((name) => taskFiles(name))),
      });
      const args = ["run", "tasks", "./agent.mjs", "--output", "out", "--task-concurrency", "2", ...flagsWith()];
      const { child, done, prints } = start(args, { ...options, cwd });
      await Promise.all([prints("waiting b"), prints("waiting c")]);
      expect((await ownedBy(child)).length).toBeGreaterThanOrEqual(2);

      const [first, second] = signals;
      if (second) child.stderr.once("data", () => child.kill(second));
      child.kill(first);
      const { code, stdout, stderr } = await done;
      expect(code).toBe(exitCode);
      expect(await ownedBy(child)).toEqual([]);
      if (id === "host_process")
        expect([...stderr.matchAll(/waiting . (\d+)/g)].map(([, pid]) => isRunning(pid))).toEqual([false, false]);
      expect(resultsIn(join(cwd, "out")).map(({ status }) => status)).toEqual(["completed", "cancelled", "cancelled"]);
      expect(stdout).toMatch(/Unscored +3 \(2 cancelled, 1 not started\)/);
      expect(stderr.includes("error: a stray exception")).toBe(first === "SIGUSR2");
    });

    test("ps lists a live exec, gc spares it, and SIGTERM removes it", async () => {
      const { child, done, prints } = start(["exec", ...flagsWith(), "--", "sh", "-c", "echo up; sleep 300"], options);
      await prints("up");
      const mine = (resources) => resources.filter(({ ownerPid }) => ownerPid === child.pid);
      expect(mine(JSON.parse((await paddock(["ps", "--env", id, "--json"], options)).stdout))).toContainEqual(
        expect.objectContaining({ env: id, state: "live" }),
      );
      expect(
        mine(
          JSON.parse((await paddock(["gc", "--env", id, "--dry-run", "--images", "--json"], options)).stdout).removed,
        ),
      ).toEqual([]);
      child.kill("SIGTERM");
      expect((await done).code).toBe(130);
      expect(await ownedBy(child)).toEqual([]);
    });

    test("--keep leaves a sandbox, and says how to enter and remove it", async () => {
      const cwd = folderWith(taskFiles("a", { solution: "echo left by the agent >note" }));
      const { child, done } = start(
        ["run", "tasks", "oracle", "--keep", "--output", "out", ...flagsWith({ lifetime_seconds: 1500 })],
        { ...options, cwd },
      );
      const { stderr } = await done;
      const [{ kept }] = resultsIn(join(cwd, "out"));
      try {
        expect(stderr).toContain(`enter:  ${kept.enterCommand}\n    remove: ${kept.removeCommand}`);
        expect(await ownedBy(child)).toContainEqual(expect.objectContaining({ state: "kept" }));
        if (process.platform === "linux") {
          // Entering either starts a shell, which reads the typed line, or changes the folder of the one that we are in.
          const shell = startOnTerminal(`${kept.enterCommand}; cat note`, options);
          shell.child.stdin.write("cat note; exit\n");
          expect((await shell.done).stdout).toContain("left by the agent");
        }
      } finally {
        expect((await startProgram("sh", ["-c", kept.removeCommand], options).done).code).toBe(0);
      }
      const provider = await loadProvider(id);
      const rest = await ownedBy(child);
      expect(rest.filter(({ state }) => state === "kept")).toEqual([]);
      for (const resource of rest) await provider.inventory.remove(resource, mergeParams(provider, []).params);
    });

    test("doctor finds that it works", async () => {
      const { code, stdout } = await paddock(["doctor", "--env", id], options);
      expect([code, stdout]).toEqual([0, expect.stringMatching(new RegExp(`^${id}\\n  ok `))]);
    });
  });
}

test.concurrent("doctor says how to get an engine that is down", async () => {
  const { code, stdout } = await paddock(["doctor", "--env", "docker", "--json"]);
  expect(code).toBe(1);
  expect(JSON.parse(stdout)[0].diagnoses).toContainEqual(
    expect.objectContaining({ status: "failed", detail: expect.stringContaining("no.sock") }),
  );
});

// A provider of the test's own, because a real `gc` would also sweep what other suites have orphaned on purpose.
test.concurrent("gc removes what has expired, images only when asked, and nothing in a dry run", async () => {
  const cwd = folderWith({
    expired: "",
    image: "",
    "provider.mjs": `
      import { existsSync, rmSync } from "node:fs";
      import { defineProvider, LABELS, ownerLabels } from ${JSON.stringify(new URL("../node_modules/@paddock/core/dist/provider.js", import.meta.url))};
      const resources = [
        { kind: "file", id: "expired", name: "expired", labels: { ...ownerLabels(), [LABELS.kept]: "true", [LABELS.expiresAt]: "1" } },
        { kind: "image", id: "image", name: "image", labels: { [LABELS.managed]: "true" } },
      ];
      export default defineProvider({
        id: "files", description: "", options: {}, capabilities: {}, create() {},
        inventory: { list: async () => resources.filter(({ id }) => existsSync(id)), remove: async ({ id }) => (rmSync(id), true) },
      });`,
  });
  const leftAfter = async (...flags) => {
    const { stderr } = await paddock(["gc", "--env", "./provider.mjs", ...flags], { cwd });
    return [stderr.trim(), ...["expired", "image"].filter((name) => existsSync(join(cwd, name)))];
  };
  expect(await leftAfter("--dry-run", "--images")).toEqual(["Would remove 2 resources", "expired", "image"]);
  expect(await leftAfter()).toEqual(["Removed 1 resource", "image"]);
  expect(await leftAfter("--images")).toEqual(["Removed 1 resource"]);
});

test.concurrent("with no --env, ps and doctor ask every installed provider, and a broken one stops no other", async () => {
  const environments = [{ id: "broken", description: "Broken.", module: "./index.mjs" }];
  const cwd = folderWith({
    "package.json": '{"dependencies": {"broken": "1"}}',
    "node_modules/broken/package.json": JSON.stringify({
      name: "broken",
      version: "1.0.0",
      paddock: { apiVersion: 1, environments },
    }),
    "node_modules/broken/index.mjs": 'throw new Error("no SDK")',
  });
  // A copy outside the workspace has only host_process beside it.
  const copy = folderWith();
  for (const name of ["dist", "package.json"]) cpSync(join(MAIN, "../..", name), join(copy, name), { recursive: true });
  symlinkSync(join(MAIN, "../../node_modules"), join(copy, "node_modules"));
  const call = (...args) => startProgram(process.execPath, [join(copy, "dist/main.js"), ...args], { cwd }).done;

  expect(await call("ps")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^ENV/),
    stderr: expect.stringMatching(/^warning: skipped broken: .*no SDK\n$/),
  });
  expect(await call("doctor")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^broken\n {2}failed .*no SDK\n\nhost_process\n {2}ok/),
  });
});
