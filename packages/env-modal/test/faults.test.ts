import { createHash, randomBytes } from "node:crypto";
import { createServer } from "node:net";
import { createPool, diagnoseProvider } from "@paddock/core";
import { deferred } from "@paddock/core/provider";
import { listenOnLoopback } from "@paddock/stand-in-kit";
import { SCARCE_GPU } from "@paddock/stand-in-modal";
import { describe, expect, it, vi } from "vitest";
import modal from "../src/index.js";
import { engine, eventually, failure, GAPS, newApp, proveLoopback, standIn } from "./stand-in.js";

const ALWAYS = Number.POSITIVE_INFINITY;
const throttled = (retryAfterSeconds) => ({ status: "RESOURCE_EXHAUSTED", message: "Slow down", retryAfterSeconds });
const LOST = { status: "UNAVAILABLE", isCarriedOut: true };

describe.skipIf(!engine)("credentials", () => {
  it.each([
    ["MODAL_TOKEN_ID", undefined, "MODAL_TOKEN_ID is not set"],
    ["MODAL_TOKEN_SECRET", undefined, "MODAL_TOKEN_SECRET is not set"],
    ["MODAL_TOKEN_SECRET", "as-sec\nret", "MODAL_TOKEN_SECRET holds a character"],
    ["MODAL_TOKEN_SECRET", "as-wrong", "MODAL_TOKEN_SECRET"],
  ])("names %s when it is %j", async (name, value, text) => {
    vi.stubEnv(name, value);
    try {
      const error = await newApp()
        .open()
        .catch((failed) => failed);
      expect(error).toMatchObject({ ...failure("auth", text), retryable: false });
      expect(error.message).not.toContain("as-");
      expect((await diagnoseProvider(modal)).at(-1)).toMatchObject({ subject: "credentials", status: "failed" });
    } finally {
      vi.unstubAllEnvs();
    }
  });

  it("takes a token that was pasted with a line break", async () => {
    vi.stubEnv("MODAL_TOKEN_SECRET", `${standIn.env.MODAL_TOKEN_SECRET}\r\n`);
    try {
      await proveLoopback();
      expect((await diagnoseProvider(modal)).at(-1).status).toBe("ok");
    } finally {
      vi.unstubAllEnvs();
    }
  });
});

describe.skipIf(!engine).concurrent("throttling", () => {
  it("waits as long as Modal says, and backs off where it does not say", async () => {
    const app = newApp();
    app.fault("SandboxCreateV2", { answer: throttled(1) });
    app.fault("SandboxCreateV2", { answer: throttled(), times: 2 });
    app.fault("TaskExecStart", { answer: throttled(0.2) });
    app.fault("TaskExecStart", { answer: throttled() });
    await using session = await app.open();
    const times = app.calls("SandboxCreateV2").map(({ atMs }) => atMs);
    expect(times).toHaveLength(4);
    expect(times[1] - times[0]).toBeGreaterThanOrEqual(990);
    app.fault("TaskExecStdinWrite", { answer: throttled(0.2) });
    expect(await session.exec("echo x >>log; cat log; exit 3")).toMatchObject({ exitCode: 3, stdout: "x\n" });
  });

  it("gives up at once on a wait past its bound", async () => {
    const app = newApp();
    app.fault("SandboxCreateV2", { answer: throttled(3600), times: ALWAYS });
    await expect(app.open()).rejects.toMatchObject({ ...failure("rate_limited", "Slow down"), retryable: true });
    expect(app.calls("SandboxCreateV2")).toHaveLength(1);
  });

  it.each(["TaskExecStart", "TaskExecStdinWrite", "TaskExecStdioRead"])(
    "never turns a throttled %s into an exit code",
    async (call) => {
      const app = newApp({ throttle_timeout: 1 });
      await using session = await app.open();
      // This takes the one idle shell, so that the next command needs every kind of call.
      await session.spawn("sleep 600");
      const lift = app.fault(call, { answer: throttled(), times: ALWAYS });
      await expect(session.exec("true")).rejects.toMatchObject({ code: "rate_limited", retryable: true });
      lift();
      expect((await session.exec("exit 4")).exitCode).toBe(4);
    },
  );

  it("stays within an account's count of sandboxes, since a close is confirmed", async () => {
    const app = newApp({ image: engine.images.busybox });
    const isOverQuota = (call) => app.on("SandboxCreateV2")(call) && app.running().length >= 2;
    standIn.faults.add({ on: isOverQuota, answer: { status: "FAILED_PRECONDITION" }, times: ALWAYS });
    const pool = createPool({ limit: 2 });
    await Promise.all(Array.from({ length: 5 }, async () => (await pool.open(modal, app.params)).close()));
    await pool.close();
    expect([app.calls("SandboxCreateV2").length, app.running()]).toEqual([5, []]);
  });
});

describe.skipIf(!engine).concurrent("lost answers", () => {
  it("makes one sandbox, runs a command once and loses no byte", async () => {
    const app = newApp();
    for (const call of ["SandboxCreateV2", "TaskExecStart"]) app.fault(call, { answer: LOST });
    app.fault("TaskExecStdioRead", { answer: LOST, times: 12 });
    await using session = await app.open();
    app.fault("TaskExecStdinWrite", { answer: LOST, times: 3 });
    await session.exec("echo once >>log");
    const data = randomBytes(3_000_000);
    const { stdout } = await session.exec("cat log; sha256sum", { stdin: data });
    expect(stdout).toBe(`once\n${createHash("sha256").update(data).digest("hex")}  -\n`);
    expect(app.running()).toHaveLength(1);
  });

  it("finds and destroys a sandbox whose create failed", async () => {
    const app = newApp();
    app.fault("SandboxCreateV2", { answer: LOST, times: ALWAYS });
    await expect(app.open()).rejects.toMatchObject({ code: "provider_unavailable" });
    await eventually(app.running, []);
    expect(app.calls("SandboxTerminateV2")).toHaveLength(1);
  });

  it("destroys a sandbox that comes after its open has failed", async () => {
    const app = newApp();
    const [release, controller] = [deferred(), new AbortController()];
    app.fault("SandboxCreateV2", { until: release.promise });
    const opening = app.open({ keep: true }, { signal: controller.signal }).catch((error) => error);
    await eventually(() => app.calls("SandboxCreateV2").length, 1);
    controller.abort(new Error("too late"));
    await eventually(() => app.calls("SandboxListV2").length > 0, true);
    release.resolve();
    expect((await opening).message).toBe("too late");
    await eventually(() => [app.calls("SandboxTerminateV2").length, app.running()], [1, []]);
  });

  it("takes a sandbox out of the queue for a GPU that it joins after the abort", async () => {
    const app = newApp();
    const [release, controller] = [deferred(), new AbortController()];
    app.fault("SandboxCreate", { until: release.promise });
    app.fault("SandboxListV2", { answer: { status: "FAILED_PRECONDITION" } });
    const opening = app.open({ resources: { gpu_type: SCARCE_GPU } }, { signal: controller.signal }).catch(() => {});
    await eventually(() => app.calls("SandboxCreate").length, 1);
    controller.abort();
    await eventually(() => app.calls("SandboxListV2").length > 0, true);
    release.resolve();
    await opening;
    await eventually(() => [app.calls("SandboxTerminate").length > 0, app.running()], [true, []]);
  });

  it("takes a sandbox out of the queue for a GPU on abort", async () => {
    const app = newApp();
    const controller = new AbortController();
    const opening = app.open({ resources: { gpu_type: SCARCE_GPU } }, { signal: controller.signal });
    await eventually(() => app.running().length, 1);
    controller.abort(new Error("no GPU"));
    await expect(opening).rejects.toThrow("no GPU");
    await eventually(app.running, []);
  });
});

describe.skipIf(!engine).concurrent("refusals", () => {
  it("spares the sandbox that has the name, and says when a close fails", async () => {
    const app = newApp({ name: "taken" });
    const session = await app.open();
    await expect(app.open()).rejects.toMatchObject(failure("open_failed", "already running"));
    expect((await session.exec("true")).exitCode).toBe(0);
    app.fault("SandboxTerminateV2", { answer: { status: "PERMISSION_DENIED" } });
    await expect(session.close()).rejects.toMatchObject({ code: "close_failed" });
    expect(app.running()).toHaveLength(1);
    await session.close();
    expect(app.running()).toEqual([]);
  });

  it("says when the service does not answer", async () => {
    const server = createServer((socket) => socket.destroy());
    const opening = newApp({ server_url: await listenOnLoopback(server) }).open();
    await expect(opening.finally(() => server.close())).rejects.toMatchObject({ code: "provider_unavailable" });
  });

  it("never goes on without a policy that Modal refuses", async () => {
    const app = newApp({ ...GAPS, run_network_policy: "no-network" });
    const refusal = { answer: { status: "UNIMPLEMENTED", message: "Not on this plan" } };
    app.fault("TaskSetNetworkAccess", refusal);
    await expect(app.open()).rejects.toMatchObject(failure("unsupported", "Not on this plan"));
    await using session = await app.open();
    app.fault("TaskSetNetworkAccess", refusal);
    await expect(session.enterPhase("run")).rejects.toMatchObject(failure("phase_failed", "Not on this plan"));
    await expect(session.exec("true")).rejects.toMatchObject({ code: "phase_failed" });
    await eventually(app.running, []);
  });

  it("loses the session, and says why, when the main process ends", async () => {
    await using session = await newApp().open({ command: "until [ -e /stop ]; do sleep 0.2; done; exit 9" });
    await expect(session.exec(": >/stop; sleep 600")).rejects.toMatchObject(failure("session_lost", "code 9"));
  });
});
