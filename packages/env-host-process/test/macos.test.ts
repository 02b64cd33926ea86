import { spawnSync } from "node:child_process";
import { openSession } from "@paddock/core";
import { afterAll, expect, it, vi } from "vitest";
import hostProcess from "../src/index.js";

// On Linux, a hard limit rules out the usual tag, and `env -i` hides a command's variables from `ps` as macOS does.
const platform = Object.getOwnPropertyDescriptor(process, "platform");
Object.defineProperty(process, "platform", { value: "darwin" });
afterAll(() => Object.defineProperty(process, "platform", platform));
const NO_LIMIT_TAG = "ulimit -m 4000000";
const provider = {
  ...hostProcess,
  async create(spec, context) {
    const killProcessesScript = `${NO_LIMIT_TAG}\n${context.killProcessesScript}`;
    const driver = await hostProcess.create(spec, { ...context, killProcessesScript });
    return { ...driver, start: () => driver.start(["/bin/sh", "-c", `${NO_LIMIT_TAG}; exec /bin/sh`]) };
  },
};

const hidden = (script) => ["env", "-i", "/bin/sh", "-c", script];
const ps = (...args) => spawnSync("ps", args, { encoding: "utf8" }).stdout.trim();
const isAlive = (pid) => /^[^Z]/.test(ps("-o", "state=", "-p", pid));

it("kills a call's tree, and no other, although ps shows none of its variables", async () => {
  await using session = await openSession(provider);
  const left = await session.exec(hidden("sleep 90 >/dev/null 2>&1 & echo $! $$"));
  const [earlier, group] = left.stdout.trim().split(" ");
  const controller = new AbortController();
  let pids;
  const onOutput = ({ text }) => {
    pids = text.trim().split(" ");
    controller.abort();
  };
  const script = "orphan=$(sleep 90 >/dev/null & echo $!); echo $orphan $$; sleep 90";
  await expect(session.exec(hidden(script), { signal: controller.signal, onOutput })).rejects.toThrow("abort");
  expect([...pids, earlier].map(isAlive)).toEqual([false, false, true]);
  expect(await session.processes()).toMatchObject([{ pid: Number(earlier), command: "sleep 90" }]);

  await session.close();
  expect(isAlive(earlier)).toBe(false);
  await vi.waitFor(() => expect(ps("ax", "-o", "command=")).not.toContain(`paddock-witness ${group} `), {
    timeout: 30_000,
  });
});

it("starts commands as setsid does", async () => {
  await using session = await openSession(provider);
  expect(await session.exec("cat; exit 3", { stdin: "in" })).toMatchObject({ stdout: "in", stderr: "", exitCode: 3 });
  expect(await session.exec(["no such; program"])).toMatchObject({ exitCode: 127 });
  expect(await session.exec(["/dev/null"])).toMatchObject({ exitCode: 126 });
  expect(await session.exec(hidden("sleep 90"), { timeoutMs: 1 })).toMatchObject({ outcome: "timeout" });
  expect(await session.processes()).toEqual([]);
});
