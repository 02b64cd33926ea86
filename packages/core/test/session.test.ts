import { PassThrough, Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { inspect } from "node:util";
import { describe, expect, it, vi } from "vitest";
import { isPaddockError, openSession, PaddockError } from "../src/index.js";
import { z } from "../src/provider.js";
import { localProvider } from "./local-provider.js";

const PATIENT = { timeout: 30_000 };
const SWITCHING = { networkModes: ["public", "no-network"], networkSwitching: true, networkEvents: true };

describe("open", () => {
  it("checks every phase before anything is created", async () => {
    const { provider, record } = localProvider();
    await expect(openSession(provider, { verifier_network_policy: "no-network" })).rejects.toMatchObject({
      code: "unsupported",
      message: expect.stringMatching(/^verifier_network_policy .*local\d+ cannot enforce "no-network"/),
    });
    expect(record.contexts).toEqual([]);
  });

  it("undoes a failed create in reverse order, and warns of a step that fails", async () => {
    const undone = [];
    const { provider } = localProvider({
      before(context) {
        context.onFailure(async () => undone.push("first"));
        context.onFailure(() => Promise.reject(new Error("still busy")));
        context.onFailure(async () => undone.push("last"));
        throw new Error("no room");
      },
    });
    const onProgress = vi.fn();
    await expect(openSession(provider, {}, { onProgress })).rejects.toThrow("could not open a sandbox: no room");
    expect(undone).toEqual(["last", "first"]);
    expect(onProgress).toHaveBeenCalledWith({ kind: "warning", message: expect.stringContaining("still busy") });
  });

  it("destroys a sandbox that arrives after the deadline", async () => {
    const { provider, record } = localProvider({ before: () => sleep(300) });
    const opening = openSession(provider, { setup: { build_timeout_seconds: 0.05 } });
    await expect(opening).rejects.toMatchObject({ code: "open_failed", retryable: true });
    expect([record.peak, record.alive.size]).toEqual([1, 0]);
  });

  it("keeps secrets out of errors and of a printed session, and not out of output", async () => {
    const options = { api_key: z.string().optional().meta({ secret: true }) };
    const failing = localProvider({ options, before: () => Promise.reject(new Error("bad key hunter2hunter2")) });
    const error = await openSession(failing.provider, { api_key: "hunter2hunter2" }).catch((thrown) => thrown);
    expect(inspect(error)).toContain("bad key [redacted]");
    expect(inspect(error)).not.toContain("hunter2");
    await using session = await openSession(localProvider().provider, {
      env_variables: { MY_TOKEN: "hunter2hunter2" },
    });
    expect(inspect(session, { depth: 9 })).not.toContain("hunter2");
    expect((await session.exec("echo $MY_TOKEN")).stdout).toBe("hunter2hunter2\n");
  });
});

describe("calls", () => {
  it("refuses an option that it does not know, and values that cannot be meant", async () => {
    await using session = await openSession(localProvider().provider);
    await expect(session.exec("true", { timeout: 5 })).rejects.toThrow('"timeoutMs"');
    for (const call of [
      session.exec("true", { timeoutMs: 0 }),
      session.exec([]),
      session.exec("a\0b"),
      session.exec("true", { env: { "A;touch x": "1" } }),
      session.exec(["true"], { shell: "bash" }),
      session.remove("", { recursive: true }),
      session.writeFile("file", 5),
      session.enterPhase("test"),
      session.endpoint(0),
    ].map((promise) => promise.catch((error) => error))) {
      expect(await call).toMatchObject({ code: "invalid_spec" });
    }
  });

  it("reports throttling as an error, never as an exit code", async () => {
    let startCount = 0;
    const throttled = new PaddockError("rate_limited", "429");
    const { provider } = localProvider({
      driver: (base) => ({
        start: (...rest) => (startCount++ === 1 ? Promise.reject(throttled) : base.start(...rest)),
      }),
    });
    await using session = await openSession(provider);
    // The child holds the first shell, so the next command needs another.
    await session.exec("sleep 60 &");
    await expect(session.exec("true")).rejects.toMatchObject({ code: "rate_limited", retryable: true });
  });

  it("kills a command whose connection fails, and throws", async () => {
    const started = [];
    const { provider } = localProvider({
      driver: (base) => ({ start: async (...rest) => started[started.push(await base.start(...rest)) - 1] }),
    });
    await using session = await openSession(provider);
    const call = session.exec("echo up; sleep 60", { onOutput: () => started[0].stdout.destroy(new Error("reset")) });
    await expect(call).rejects.toMatchObject({ code: "provider_error" });
    expect(await session.processes()).toEqual([]);
  });

  it("gives a command no end of file when its input fails", async () => {
    await using session = await openSession(localProvider().provider);
    const stdin = new PassThrough();
    const failure = new Error("the disk went");
    const call = session.exec("echo up; cat; : >finished", { stdin, onOutput: () => stdin.destroy(failure) });
    await expect(call).rejects.toBe(failure);
    expect(await session.list(".")).toEqual([]);
    const broken = async function* () {
      yield Buffer.alloc(1024 * 1024);
      throw failure;
    };
    await expect(session.writeFile("file", Readable.from(broken()))).rejects.toBe(failure);
  });

  it("kills the command when onOutput throws", async () => {
    await using session = await openSession(localProvider().provider);
    const failure = new Error("full");
    const onOutput = () => {
      throw failure;
    };
    await expect(session.exec("echo up; sleep 60", { onOutput })).rejects.toBe(failure);
    expect(await session.processes()).toEqual([]);
  });

  it("says killed when a command kills the shell that started it, and goes on", async () => {
    await using session = await openSession(localProvider().provider);
    expect(await session.exec("kill -KILL $PPID; sleep 60")).toMatchObject({ outcome: "killed", exitCode: null });
    expect(await session.processes()).toEqual([]);
    expect((await session.exec("echo well")).stdout).toBe("well\n");
  });

  it("times out a command that has stopped the shell that started it", async () => {
    await using session = await openSession(localProvider().provider);
    expect(await session.exec("kill -STOP $PPID; sleep 60", { timeoutMs: 300 })).toMatchObject({ outcome: "timeout" });
    expect((await session.exec("echo well")).stdout).toBe("well\n");
  });

  it.each(["", "ulimit -m 4000000;"])("lists processes whatever the PATH is (%#)", async (limit) => {
    const { provider } = localProvider({
      driver: (base) => ({ start: () => base.start(["/bin/sh", "-c", `${limit} exec /bin/sh`]) }),
    });
    await using session = await openSession(provider, { env_variables: { PATH: "/nowhere" } });
    await session.spawn(["/bin/sleep", "62"]);
    const listed = [{ command: "/bin/sleep 62" }];
    await vi.waitFor(async () => expect(await session.processes()).toMatchObject(listed), PATIENT);
  });

  it("finds a tree through ps where no limit can serve as its tag", async () => {
    const { provider } = localProvider({
      driver: (base) => ({ start: () => base.start(["/bin/sh", "-c", "ulimit -m 4000000; exec /bin/sh"]) }),
    });
    await using session = await openSession(provider);
    expect((await session.exec("ulimit -m; (sleep 61 >/dev/null 2>&1 &)")).stdout).toBe("4000000\n");
    await vi.waitFor(async () => expect(await session.processes()).toMatchObject([{ command: "sleep 61" }]), PATIENT);
    await session.killProcesses();
    expect(await session.processes()).toEqual([]);
  });
});

describe("phases", () => {
  it("runs nothing more after a failed switch, and destroys the sandbox", async () => {
    const { provider, record } = localProvider({
      capabilities: SWITCHING,
      driver: () => ({ setNetworkPolicy: () => Promise.reject(new Error("no rules")) }),
    });
    await using session = await openSession(provider, { run_network_policy: "no-network" });
    await expect(session.enterPhase("run")).rejects.toMatchObject({ code: "phase_failed" });
    await expect(session.exec("true")).rejects.toMatchObject({ code: "phase_failed" });
    await vi.waitFor(() => expect(record.alive.size).toBe(0), PATIENT);
  });

  it("enters a phase with overrides, without passing through its own policy, unless the policy is locked", async () => {
    const modes = [];
    const setNetworkPolicy = async ({ network_mode }) => void modes.push(network_mode);
    const { provider } = localProvider({ capabilities: SWITCHING, driver: () => ({ setNetworkPolicy }) });
    const params = { network_policy: "no-network", run_network_policy: "public", run_env_variables: { A: "a" } };
    await using session = await openSession(provider, params);
    await session.enterPhase("run", { network: "no-network", env: { B: "b" } });
    expect([modes, (await session.exec('echo "$A$B"')).stdout]).toEqual([[], "b\n"]);
    await session.enterPhase("run");
    expect([modes, (await session.exec('echo "$A$B"')).stdout]).toEqual([["public"], "a\n"]);

    await using locked = await openSession(provider, { ...params, lock_network_policy: true });
    await expect(locked.enterPhase("verify", { network: "public" })).rejects.toMatchObject({ code: "unsupported" });
    await locked.enterPhase("run", { network: "public" });
  });

  it("tells the driver not to keep a sandbox whose change of phase failed", async () => {
    const abortedAtDestroy = [];
    const { provider } = localProvider({
      capabilities: SWITCHING,
      driver: (base, _spec, { signal }) => ({
        flushNetworkEvents: () => Promise.reject(new Error("no rules")),
        destroy: () => abortedAtDestroy.push(signal.aborted) && base.destroy(),
      }),
    });
    await (await openSession(provider)).close();
    const session = await openSession(provider);
    await expect(session.enterPhase("run")).rejects.toMatchObject({ code: "phase_failed" });
    await session.close();
    expect(abortedAtDestroy).toEqual([false, true]);
  });

  it("has the last blocked traffic of a session that expired", async () => {
    const { provider, record } = localProvider({
      capabilities: SWITCHING,
      driver: (_base, _spec, { reportBlocked }) => ({
        flushNetworkEvents: async () => reportBlocked({ host: "late.test", port: 443, protocol: "tcp" }),
      }),
    });
    await using session = await openSession(provider, { lifetime_seconds: 3 });
    await vi.waitFor(() => expect(record.alive.size).toBe(0), PATIENT);
    expect((await session.networkEvents()).events).toMatchObject([{ host: "late.test" }]);
  });

  it("refuses a policy or a gap with no harm to the session", async () => {
    const setNetworkPolicy = vi.fn(async () => {});
    const networkGaps = {
      open_dns: { description: "look-ups pass", appliesTo: (policy) => policy.network_mode !== "public" },
    };
    const { provider } = localProvider({ capabilities: SWITCHING, networkGaps, driver: () => ({ setNetworkPolicy }) });
    await using session = await openSession(provider);
    await expect(session.setNetworkPolicy("allowlist")).rejects.toMatchObject({ code: "unsupported" });
    await expect(session.setNetworkPolicy("no-network")).rejects.toThrow('look-ups pass. Add ["open_dns"]');
    expect((await session.exec("true")).exitCode).toBe(0);
    await using accepting = await openSession(provider, { accept_network_gaps: ["open_dns"] });
    await accepting.setNetworkPolicy("no-network");
    expect(setNetworkPolicy.mock.calls).toEqual([[{ network_mode: "no-network", allowed_hosts: [] }]]);
  });

  it("creates with the run's value of a resource that cannot change", async () => {
    const setResources = vi.fn(async () => {});
    const capabilities = { resources: ["cpu", "memory_mb"], resizableResources: ["cpu"] };
    const { provider, record } = localProvider({ capabilities, driver: () => ({ setResources }) });
    const later = { cpu: 2, memory_mb: 512 };
    await using session = await openSession(provider, {
      resources: { cpu: 1 },
      run_resources: later,
      evaluation_resources: later,
    });
    await session.enterPhase("run");
    await session.enterPhase("verify");
    expect(record.contexts[0].resources).toEqual({ cpu: 1, memory_mb: 512 });
    expect(setResources.mock.calls).toEqual([[later]]);
  });

  it("merges and bounds blocked traffic for each phase", async () => {
    const { provider, record } = localProvider({ capabilities: SWITCHING });
    await using session = await openSession(provider);
    const block = (host) => record.contexts[0].reportBlocked({ host, port: 443, protocol: "tcp" });
    for (let index = 0; index < 1000; index++) block(`host${index % 500}.test`);
    await session.enterPhase("run");
    block("host0.test");
    const { events, droppedCount } = await session.networkEvents();
    expect([events.length, droppedCount]).toEqual([201, 600]);
    expect([events[0], events[200]]).toMatchObject([
      { phase: "setup", count: 2 },
      { phase: "run", count: 1 },
    ]);
  });
});

it("gives a spawned process to its reader when stdout fills a connection that stderr shares", async () => {
  const stderrs = [];
  const { provider } = localProvider({
    driver: (base) => ({
      async start(argv) {
        const shell = await base.start(argv);
        stderrs.push(shell.stderr);
        return shell;
      },
    }),
  });
  await using session = await openSession(provider);
  for (const stderr of stderrs) stderr.pause();
  const child = await session.spawn("head -c 4000000 /dev/zero");
  for (const stderr of stderrs) stderr.resume();
  expect((await buffer(child.stdout)).length).toBe(4_000_000);
  expect(await child.wait()).toMatchObject({ exitCode: 0 });
});

it("removes a snapshot that arrives after its session has ended", async () => {
  const remove = vi.fn(async () => {});
  const snapshot = () => sleep(200, { id: "late", remove });
  const session = await openSession(
    localProvider({ capabilities: { snapshots: true }, driver: () => ({ snapshot }) }).provider,
  );
  await Promise.all([expect(session.snapshot()).rejects.toMatchObject({ code: "session_closed" }), session.close()]);
  await vi.waitFor(() => expect(remove).toHaveBeenCalledOnce(), PATIENT);
});

it("gives a snapshot a lifetime of its own", async () => {
  const remove = vi.fn(async () => {});
  const { provider } = localProvider({
    capabilities: { snapshots: true },
    driver: () => ({ snapshot: async () => ({ id: "short", remove }) }),
  });
  await using session = await openSession(provider);
  await expect(session.snapshot({ keep: true, lifetimeSeconds: 1 })).rejects.toThrow("keep contradicts");
  await session.snapshot({ lifetimeSeconds: 0.05 });
  await vi.waitFor(() => expect(remove).toHaveBeenCalledOnce(), PATIENT);
});

it("recognises an error from another copy of core", async () => {
  vi.resetModules();
  const other = await import("../src/errors.js");
  expect(other.PaddockError).not.toBe(PaddockError);
  expect(isPaddockError(new other.PaddockError("auth", "no key"), "auth")).toBe(true);
  expect(new Error("plain") instanceof PaddockError).toBe(false);
});

it("opens although onProgress throws, and warns of that", async () => {
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  const { provider } = localProvider({ before: (context) => context.reportProgress({ kind: "pull", message: "1%" }) });
  const onProgress = () => {
    throw new Error("no terminal");
  };
  await using _session = await openSession(provider, {}, { onProgress });
  expect(warn).toHaveBeenCalledWith(expect.stringContaining("no terminal"), "PaddockWarning");
  warn.mockRestore();
});
