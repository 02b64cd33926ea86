import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { collectGarbage, diagnoseProvider, listOwned, openSession } from "@paddock/core";
import { afterAll, afterEach, expect, it, vi } from "vitest";
import hostProcess from "../src/index.js";

// A folder of this file's own, so that gc sees no one else's sessions.
const temp = mkdtempSync(join(tmpdir(), "paddock-test-"));
process.env.TMPDIR = temp;
afterEach(() => expect(readdirSync(temp)).toEqual([]));
afterAll(() => rmSync(temp, { recursive: true }));

const onLinux = it.runIf(process.platform === "linux");
const stateOf = (pid) =>
  existsSync(`/proc/${pid}`) ? readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1][0] : "Z";

/** A process that owns three sessions, each with a process that has left its session. */
async function startOwner(params = {}, { endsWithOwner = true } = {}) {
  const program = `
    import { openSession } from "@paddock/core";
    import base from "@paddock/env-host-process";
    const provider = { ...base, capabilities: { ...base.capabilities, endsWithOwner: ${endsWithOwner} } };
    const pids = [];
    for (let count = 0; count < 3; count++) {
      const session = await openSession(provider, ${JSON.stringify(params)});
      pids.push(Number((await session.exec("setsid env -i sleep 90 >/dev/null 2>&1 & echo $!")).stdout));
    }
    console.log(JSON.stringify(pids));`;
  const owner = spawn(process.execPath, ["--input-type=module", "-e", program], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [line] = await once(createInterface({ input: owner.stdout }), "line");
  return { owner, pids: JSON.parse(line) };
}

it("passes on only the documented variables, and more when asked", async () => {
  vi.stubEnv("PADDOCK_TEST_SECRET", "s3cret");
  await using plain = await openSession(hostProcess);
  const names = (await plain.exec(["env"])).stdout.match(/^\w+(?==)/gm);
  const allowed = "PATH LANG LC_ALL LC_CTYPE TZ USER LOGNAME HOME TMPDIR PWD SHLVL _ PADDOCK_PROCESS_TAG".split(" ");
  expect(names.filter((name) => !allowed.includes(name))).toEqual([]);
  expect((await plain.exec("echo $HOME $TMPDIR")).stdout).toBe(`${plain.rootDir}/home ${plain.rootDir}/tmp\n`);
  for (const inherit_env of [["PADDOCK_TEST_SECRET"], true]) {
    await using open = await openSession(hostProcess, { inherit_env });
    expect((await open.exec("echo $PADDOCK_TEST_SECRET")).stdout).toBe("s3cret\n");
  }
});

it("uses a workdir of the user's own, and neither makes nor removes it", async () => {
  const workdir = join(temp, "mine");
  await expect(openSession(hostProcess, { setup: { workdir } })).rejects.toThrow("is not a folder on this machine");
  mkdirSync(workdir);
  const session = await openSession(hostProcess, { setup: { workdir } });
  await session.writeFile("file", "");
  await session.close();
  expect(readdirSync(workdir)).toEqual(["file"]);
  rmSync(workdir, { recursive: true });
});

it("removes read-only folders", async () => {
  const session = await openSession(hostProcess);
  await session.exec("mkdir -p a/b && : >a/b/c && chmod 0 a/b && chmod 500 a");
  await session.close();
  expect(existsSync(session.rootDir)).toBe(false);
});

onLinux.each(["SIGINT", "SIGTERM", "SIGKILL"])(
  "leaves no process and no folder after the owner's %s",
  async (signal) => {
    const { owner, pids } = await startOwner();
    expect(readdirSync(temp)).toHaveLength(3);
    owner.kill(signal);
    await vi.waitFor(() => expect([readdirSync(temp), pids.map(stateOf)]).toEqual([[], ["Z", "Z", "Z"]]), {
      timeout: 10_000,
    });
  },
);

onLinux("closes sessions before a signal ends an owner that they would outlive", async () => {
  const { owner } = await startOwner({}, { endsWithOwner: false });
  owner.kill("SIGTERM");
  expect(await once(owner, "exit")).toEqual([null, "SIGTERM"]);
  expect(readdirSync(temp)).toEqual([]);
});

onLinux("collects what is left when the watchdogs died too, and spares a live session", async () => {
  const { owner, pids } = await startOwner();
  await using live = await openSession(hostProcess);
  owner.kill("SIGSTOP");
  const children = readFileSync(`/proc/${owner.pid}/task/${owner.pid}/children`, "utf8").trim().split(" ");
  for (const pid of children) process.kill(Number(pid), "SIGKILL");
  owner.kill("SIGKILL");
  await once(owner, "exit");
  expect((await listOwned(hostProcess)).map(({ state }) => state).sort()).toEqual([
    "live",
    "orphaned",
    "orphaned",
    "orphaned",
  ]);
  expect((await collectGarbage(hostProcess)).removed).toHaveLength(3);
  expect([readdirSync(temp), pids.map(stateOf)]).toEqual([[live.id], ["Z", "Z", "Z"]]);
});

it("keeps a folder, which its own command removes", async () => {
  const session = await openSession(hostProcess, { keep: true });
  await session.writeFile("file", "kept");
  await session.close();
  expect((await collectGarbage(hostProcess)).removed).toEqual([]);
  const { enterCommand, removeCommand } = session.kept;
  expect(await once(spawn("sh", ["-c", `${enterCommand} && test -s file && ${removeCommand}`]), "exit")).toEqual([
    0,
    null,
  ]);
});

it("does not keep the folder of an open that was aborted", async () => {
  const controller = new AbortController();
  const create = (...rest) => hostProcess.create(...rest).finally(() => controller.abort());
  await expect(openSession({ ...hostProcess, create }, { keep: true }, { signal: controller.signal })).rejects.toThrow(
    "abort",
  );
});

it("trusts no record that another user could have written", async () => {
  const record = join(temp, "paddock-0123456789abcdef", "session.json");
  mkdirSync(dirname(record));
  chmodSync(dirname(record), 0o777);
  writeFileSync(record, JSON.stringify({ labels: { "paddock.managed": "true" }, killProcessesScript: "true" }));
  expect(await listOwned(hostProcess)).toEqual([]);
  rmSync(dirname(record), { recursive: true });
});

it("diagnoses a temporary folder that is not there", async () => {
  vi.stubEnv("TMPDIR", join(temp, "absent"));
  const failed = (await diagnoseProvider(hostProcess)).filter(({ status }) => status === "failed");
  vi.unstubAllEnvs();
  expect(failed).toMatchObject([{ subject: "temporary folder", remedy: expect.stringContaining("TMPDIR") }]);
});
