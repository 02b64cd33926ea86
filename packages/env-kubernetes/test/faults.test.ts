import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, describe, expect, it, vi } from "vitest";
import { cluster, createNamespace, engine, paddock } from "./support/cluster.js";
import { startProxy } from "./support/proxy.js";

const space = cluster && (await createNamespace());
afterAll(() => space?.[Symbol.asyncDispose]());

const PATIENTLY = { timeout: 120_000, interval: 500 };
const failureOf = (work: Promise<unknown>) =>
  work.then(
    () => expect.unreachable(),
    (error) => error,
  );

describe.skipIf(!cluster).concurrent("faults", () => {
  it("stops a pod whose owner was killed, and gc removes its record", async () => {
    await using own = await createNamespace();
    const params = { ...own.params, image: engine.images.busybox, owner_timeout_seconds: 30 };
    const owner = spawn(process.execPath, [join(import.meta.dirname, "support/owner.mjs"), JSON.stringify(params)]);
    try {
      await once(owner.stdout, "data");
      await sleep(37_000);
      expect(await own.pods()).toMatchObject([{ status: { phase: "Running" } }]);
    } finally {
      owner.kill("SIGKILL");
    }
    await vi.waitFor(async () => expect(await own.pods()).toMatchObject([{ status: { phase: "Failed" } }]), PATIENTLY);
    expect(await paddock(["ps", "--json"], own.params)).toContain("orphaned");
    await paddock(["gc"], own.params);
    expect(await own.pods()).toEqual([]);
  });

  it("keeps a pod alive although a command kills every process", async () => {
    await using session = await space.open({ owner_timeout_seconds: 30 });
    await session.exec("kill -9 -1");
    expect(await session.exec("sleep 37; echo alive")).toMatchObject({ stdout: "alive\n" });
  });

  it("waits for room in a quota, and says so", async () => {
    await using own = await createNamespace();
    await own.setQuota({ pods: "1", "limits.memory": "256Mi" });
    const resources = { memory_mb: 64 };
    const first = await own.open({ resources });
    const onProgress = vi.fn();
    const second = own.open({ resources }, { onProgress });
    await vi.waitFor(() => expect(onProgress.mock.lastCall?.[0].message).toMatch(/exceeded quota.*pods=1/), PATIENTLY);
    const late = await failureOf(
      own.open({ resources, setup: { image: engine.images.busybox, build_timeout_seconds: 20 } }, { onProgress }),
    );
    expect(late).toMatchObject({
      code: "open_failed",
      atCapacity: true,
      message: expect.stringContaining("exceeded quota"),
    });
    await expect(own.open({ resources: { memory_mb: 512 } })).rejects.toMatchObject({ code: "unsupported" });
    await expect(own.open()).rejects.toMatchObject({
      code: "invalid_spec",
      message: expect.stringContaining("limits.memory"),
    });
    await first.close();
    await (await second).close();
  });

  it("says why a pod has no node", async () => {
    await using own = await createNamespace();
    const setup = { image: engine.images.busybox, build_timeout_seconds: 30 };
    const error = await failureOf(own.open({ setup, node_selector: { pool: "absent" } }, { onProgress() {} }));
    expect(error).toMatchObject({
      code: "open_failed",
      atCapacity: true,
      message: expect.stringContaining("selector"),
    });
    expect(await own.pods()).toEqual([]);
  });

  it("does not blame the sandbox for an eviction", async () => {
    await using session = await space.open();
    const running = await session.spawn("sleep 200");
    const eviction = { apiVersion: "policy/v1", kind: "Eviction", metadata: { name: session.id } };
    const path = `/api/v1/namespaces/${space.namespace}/pods/${session.id}/eviction`;
    await cluster.kubectl(["create", "--raw", path, "--filename", "-"], JSON.stringify(eviction));
    expect(await failureOf(running.wait())).toMatchObject({
      code: "session_lost",
      reason: "evicted",
      fromInside: false,
    });
  });

  it("blames the sandbox when a command ends its main process", async () => {
    await using session = await space.open();
    const error = await failureOf(session.exec("kill -USR2 1; sleep 60"));
    expect(error).toMatchObject({ code: "session_lost", fromInside: true });
  });

  it("fails a change of limits that the node cannot apply", async () => {
    await using session = await space.open({ resources: { cpu: 1 }, run_resources: { cpu: 100_000 } });
    await expect(session.enterPhase("run")).rejects.toMatchObject({ code: "phase_failed" });
  });

  it("gives a slow reader all the output of a process that has exited", async () => {
    await using session = await space.open();
    const digest = (await session.exec("head -c 12000000 /dev/urandom | tee /tmp/big | sha256sum")).stdout.slice(0, 64);
    for (let round = 0; round < 3; round++) {
      const reader = await session.spawn("cat /tmp/big; exit 3");
      const hash = createHash("sha256");
      for await (const bytes of reader.stdout) {
        hash.update(bytes);
        await sleep(bytes.length / 2000);
      }
      expect(hash.digest("hex")).toBe(digest);
      expect(await reader.wait()).toMatchObject({ exitCode: 3 });
    }
    await vi.waitFor(
      async () => expect((await session.exec("cat /proc/[0-9]*/stat")).stdout).not.toContain(") T "),
      PATIENTLY,
    );
  });

  it("fails a command whose stream is cut, and goes on", async () => {
    using proxy = await startProxy(space);
    await using session = await space.open({ kubeconfig: proxy.kubeconfig });
    const failure = failureOf(session.exec("echo part; : >/tmp/started; sleep 200"));
    await vi.waitFor(() => session.stat("/tmp/started"), PATIENTLY);
    proxy.cutExecs();
    expect(await failure).toMatchObject({ code: "provider_error", fromInside: false });
    expect((await session.exec("echo on")).stdout).toBe("on\n");
  });

  it("waits as long as a 429 says", async () => {
    const refusedAtMs = new Map<string, number>();
    const waitsMs = new Map<string, number>();
    const onCall = (call: string) => {
      if (!refusedAtMs.has(call)) {
        refusedAtMs.set(call, performance.now());
        return { status: 429, headers: { "retry-after": "1" } };
      }
      if (!waitsMs.has(call)) waitsMs.set(call, performance.now() - refusedAtMs.get(call));
    };
    using proxy = await startProxy(space, { onCall });
    // Behind an ENTRYPOINT the two shells start one after the other, so the second exec is the retry of the first.
    const setup = { image: engine.images.busybox, image_startup: "entrypoint" };
    await (await space.open({ kubeconfig: proxy.kubeconfig, setup })).close();
    expect([...waitsMs.keys()].sort()).toEqual(["DELETE pod", "GET pods", "POST pods", "exec", "watch"]);
    expect(Math.min(...waitsMs.values())).toBeGreaterThan(990);
  });

  it.for([
    ["NET_ADMIN", ({ spec }) => Object.assign(spec.containers[0].securityContext.capabilities, { add: ["NET_ADMIN"] })],
    ["shareProcessNamespace", ({ spec }) => Object.assign(spec, { shareProcessNamespace: true })],
  ])("refuses a policy in a pod that the cluster has given %s", async ([name, editPod]) => {
    using proxy = await startProxy(space, { editPod });
    const error = await failureOf(space.open({ kubeconfig: proxy.kubeconfig, network_policy: "no-network" }));
    expect(error).toMatchObject({ code: "unsupported", message: expect.stringContaining(name) });
  });

  it("opens a pod that runs before the watch says so, once an earlier pod has shown how long a start takes", async () => {
    let passesRunning: Promise<boolean> | boolean | undefined;
    const passesWatchLine = (line) => !line.includes('"phase":"Running"') || passesRunning;
    using proxy = await startProxy(space, { passesWatchLine });
    // The first start seems slow, so that the second pod runs in that time on a busy machine too.
    passesRunning = sleep(25_000, true);
    await (await space.open({ kubeconfig: proxy.kubeconfig })).close();

    passesRunning = false;
    await using session = await space.open({ kubeconfig: proxy.kubeconfig });
    expect((await session.exec("echo early")).stdout).toBe("early\n");
  });

  it("costs the requests that the manual gives, with one watch for all pods", async () => {
    using proxy = await startProxy(space);
    const sessions = await Promise.all([1, 2, 3].map(() => space.open({ kubeconfig: proxy.kubeconfig })));
    for (const session of sessions) {
      for (let round = 0; round < 10; round++) await session.exec("true", { timeoutMs: 60_000 });
    }
    await Promise.all(sessions.map((session) => session.close()));
    const count = (call: string) => proxy.calls.filter((other) => other === call).length;
    expect(["GET pods", "watch", "POST pods", "DELETE pod", "GET pod"].map(count)).toEqual([1, 1, 3, 3, 0]);
    // A busy machine can be slow to free a shell, and the next command then starts another.
    expect(count("exec")).toBeLessThanOrEqual(3 * 5);
    await vi.waitFor(() => expect(proxy.execs.size).toBe(0));
  });
});

describe.skipIf(!cluster)("a restart of the API server", () => {
  it("fails the running command with an error, and leaves the session and the watch working", async () => {
    await using session = await space.open();
    await using filtered = await space.open({ network_policy: "no-network" });
    const failure = failureOf(session.exec("echo kept >/tmp/file; sleep 200"));
    await vi.waitFor(() => session.stat("/tmp/file"), PATIENTLY);
    await cluster.restartApiServer();
    expect(await failure).toMatchObject({ code: "provider_error", fromInside: false, retryable: true });
    expect(await session.readText("/tmp/file")).toBe("kept\n");
    await vi.waitFor(
      () => expect(filtered.exec("true")).rejects.toMatchObject({ code: "session_lost", fromInside: false }),
      PATIENTLY,
    );

    const running = await session.spawn("sleep 200");
    await space.kubectl(["delete", "pod", session.id, "--wait=false"]);
    await expect(running.wait()).rejects.toThrow("was deleted");
  });
});
