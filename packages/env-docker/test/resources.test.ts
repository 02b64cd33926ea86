import { openSession, resolveSpec } from "@paddock/core";
import { describe, test } from "vitest";
import { usesContainerdStore } from "../src/engine/index.js";
import docker from "../src/index.js";
import { mayLimitStorage } from "../src/resources/storage.js";
import { cgroup, client, engine, failureOf, inspect, isPodman, open, output, PATIENCE } from "./support/engine.js";
import { canRelay, startRelayWithInfo } from "./support/relay.js";

const MEBIBYTE = 2 ** 20;
const info = await client?.info();
const allocate = (mebibytes) => `exec dd if=/dev/zero of=/dev/null bs=${mebibytes}M count=1`;
const memoryLimit = async (session) => Number(await cgroup(session, "memory.max", "memory/memory.limit_in_bytes"));
const cpuQuota = async (session) => (await cgroup(session, "cpu.max", "cpu/cpu.cfs_quota_us")).split(" ")[0];

describe.skipIf(!engine).concurrent("limits", () => {
  test("the reference's Docker example runs with only its image changed", async ({ expect }) => {
    await using session = await openSession(docker, {
      image: engine.images.debian,
      workspace: "/workspace",
      cpus: 2,
      memory: "6g",
      memory_swap: "6g",
      network_policy: "public",
      run_network_policy: "no-network",
      verifier_network_policy: "no-network",
    });
    for (const phase of ["setup", "run", "verify"]) {
      await session.enterPhase(phase);
      expect(await output(session, "pwd; nproc")).toBe("/workspace\n2");
    }
    expect(await memoryLimit(session)).toBe(6144 * MEBIBYTE);
    expect((await inspect(session)).HostConfig).toMatchObject({ MemorySwap: 6144 * MEBIBYTE, CpuQuota: 200_000 });
  });

  test("only a memory kill is out-of-memory, and usage saw it", async ({ expect }) => {
    await using session = await open({ memory: "64m" });
    expect(await session.exec(allocate(256))).toMatchObject({ outcome: "out-of-memory" });
    expect(await session.exec("exit 137")).toMatchObject({ outcome: "exited", exitCode: 137 });
    expect(await session.exec("sleep 60", { timeoutMs: 200 })).toMatchObject({ outcome: "timeout" });
    const onTerminal = async (command) => {
      const handle = await session.spawn(command, { pty: true });
      handle.stdout.resume();
      return handle.wait();
    };
    expect(await onTerminal(allocate(256))).toMatchObject({ outcome: "out-of-memory" });
    expect(await onTerminal("exit 137")).toMatchObject({ outcome: "exited", exitCode: 137 });
    const before = await session.usage();
    expect(before.peakMemoryBytes).toBeGreaterThan(48 * MEBIBYTE);
    expect(before.peakMemoryBytes).toBeLessThan(70 * MEBIBYTE);
    await output(session, "i=0; while [ $((i += 1)) -lt 100000 ]; do :; done");
    expect((await session.usage()).cpuTimeMs).toBeGreaterThan(before.cpuTimeMs + 10);
  });

  test.skipIf(isPodman)("limits come, change and go with the phases", async ({ expect }) => {
    await using session = await open({
      run_resources: { cpu: 0.5, memory_mb: 64 },
      evaluation_resources: { cpu: 2, memory_mb: 256 },
    });
    const cores = () => output(session, "nproc").then(Number);
    expect(await cores()).toBe(info.NCPU);
    await session.enterPhase("run");
    expect([await cores(), await cpuQuota(session), await memoryLimit(session)]).toEqual([1, "50000", 64 * MEBIBYTE]);
    expect((await session.exec(allocate(100))).outcome).toBe("out-of-memory");
    await session.enterPhase("verify");
    expect([await cores(), await cpuQuota(session), await memoryLimit(session)]).toEqual([2, "200000", 256 * MEBIBYTE]);
    await output(session, allocate(100));
    await session.enterPhase("setup");
    expect([await cores(), await cpuQuota(session)]).toEqual([info.NCPU, expect.stringMatching(/^(-1|max)$/)]);
    await output(session, allocate(300));
  });

  test.runIf(isPodman)("Podman refuses limits by phase, and snapshots", async ({ expect }) => {
    expect(await failureOf({ run_resources: { cpu: 1 } })).toMatchObject({ code: "unsupported" });
    await using session = await open();
    await expect(session.snapshot()).rejects.toMatchObject({ code: "unsupported" });
  });

  test("without pinning, tools are told the count through variables", async ({ expect }) => {
    await using session = await open({
      image: engine.images.debian,
      cpus: 1,
      pin_cpus: false,
      env_variables: { GOMAXPROCS: "7" },
    });
    expect(await output(session, "nproc; echo $GOMAXPROCS; env -i nproc")).toBe(`1\n7\n${info.NCPU}`);
  });

  test("more CPUs than the engine has is a warning", async ({ expect }) => {
    const events = [];
    await using session = await open({ cpus: 4096 }, { onProgress: (event) => events.push(event) });
    expect(events).toContainEqual({
      kind: "warning",
      message: `4096 CPUs were requested, but the engine has ${info.NCPU}`,
    });
    expect(await cgroup(session, "pids.max", "pids/pids.max")).toBe("16384");
  });

  test.for(["busybox", "debian"])(
    "on %s a fork bomb is held, and the session goes on and closes",
    async (name, { expect }) => {
      await using session = await open({ image: engine.images[name], pids_limit: 64, cpus: 0.5, memory: "128m" });
      const bomb = "bomb() { while :; do (bomb & bomb & sleep 600) 2>/dev/null; done; }; bomb";
      const { outcome } = await session.exec(bomb, { timeoutMs: 1500 });
      await session.killProcesses();
      expect(["timeout", "exited"]).toContain(outcome);
      expect(await cgroup(session, "pids.events", "pids/pids.events")).toMatch(/^max [1-9]/);
      await expect
        .poll(async () => Number(await cgroup(session, "pids.current", "pids/pids.current")), PATIENCE)
        .toBeLessThan(32);
    },
  );

  test.skipIf(!info || mayLimitStorage(info))(
    "storage that cannot be limited is refused, or dropped from a task",
    async ({ expect }) => {
      const resources = { storage_mb: 1024 };
      expect(await failureOf({ resources })).toMatchObject({
        code: "unsupported",
        message: expect.stringContaining("storage_mb"),
      });
      const layers = [{ name: "task", recipe: true, params: { image: engine.images.busybox, resources } }];
      await using session = await openSession(docker, resolveSpec(docker, layers), { onProgress() {} });
      expect(session.droppedHints).toMatchObject([{ field: "resources.storage_mb" }]);
    },
  );

  test.skipIf(!engine?.lab)("a GPU that the engine lacks is refused", async ({ expect }) => {
    const error = await failureOf({ resources: { gpu: 1 } });
    expect(error).toMatchObject({ code: "unsupported", message: expect.stringContaining("resources.gpu") });
  });
});

describe.skipIf(!canRelay).concurrent("an engine that can do less", () => {
  test.for([
    ["MemoryLimit", { memory: "64m" }, "resources.memory_mb"],
    ["CpuCfsQuota", { run_resources: { cpu: 1 } }, "resources.cpu"],
    ["SwapLimit", { memory: "64m", memory_swap: "128m" }, "memory_swap"],
    ["PidsLimit", { pids_limit: 100 }, "pids_limit"],
  ])("without %s refuses before it creates anything", async ([feature, params, field], { expect }) => {
    await using relay = await startRelayWithInfo({ [feature]: false });
    const error = await failureOf({ ...params, docker_host: relay.host });
    expect(error).toMatchObject({ code: "unsupported", message: expect.stringContaining(field) });
    expect(relay.calls.filter((call) => call.startsWith("POST"))).toEqual([]);
  });

  test.skipIf(!engine?.lab)(
    "on xfs without quotas is asked, and a task's hint is then dropped",
    async ({ expect, skip }) => {
      skip(usesContainerdStore(info), "This engine would take the size, and ignore it");
      await using relay = await startRelayWithInfo({ DriverStatus: [["Backing Filesystem", "xfs"]] });
      const task = {
        name: "task",
        recipe: true,
        params: { image: engine.images.busybox, resources: { storage_mb: 64 } },
      };
      const spec = resolveSpec(docker, [task, { name: "user", params: { docker_host: relay.host } }]);
      await using session = await openSession(docker, spec, { onProgress() {} });
      expect(session.droppedHints).toHaveLength(1);
      // One is the gateway's.
      expect(relay.calls.filter((call) => call === "POST /containers/create")).toHaveLength(3);
    },
  );

  test.skipIf(isPodman)("with other cores than 0 to n is pinned to those that it names", async ({ expect }) => {
    await using relay = await startRelayWithInfo({ NCPU: 900 });
    await using session = await open({ cpus: 1, docker_host: relay.host });
    expect(await output(session, "nproc")).toBe("1");
  });
});
