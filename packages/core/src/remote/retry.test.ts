import { describe, expect, it } from "vitest";
import { PaddockError } from "../errors.js";
import { destroyLateCreate, removeAndConfirm } from "./removal.js";
import { parseRetryAfterMs, retryWithBackoff } from "./retry.js";

/** A call that gives each answer in turn and then the last for ever. An Error is thrown. */
function scripted(...answers) {
  const call = async () => {
    const answer = answers[Math.min(call.timesMs.push(performance.now()), answers.length) - 1];
    if (answer instanceof Error) throw answer;
    return answer;
  };
  call.timesMs = [];
  return call;
}

describe.concurrent("retryWithBackoff", () => {
  it("waits as long as the service asks, whatever the error's class", async () => {
    const call = scripted(new TypeError("slow down"), "done");
    expect(await retryWithBackoff(call, { waitMsFor: () => 400 })).toBe("done");
    expect(call.timesMs[1] - call.timesMs[0]).toBeGreaterThanOrEqual(400);
  });

  it.each([
    ["a final error", undefined],
    ["a wait past the limit", 3_600_000],
  ])("does not retry %s", async (_, waitMs) => {
    const call = scripted(new Error("no"), "done");
    await expect(retryWithBackoff(call, { waitMsFor: () => waitMs })).rejects.toThrow("no");
    expect(call.timesMs).toHaveLength(1);
  });

  it("throws the last error at the limit", async () => {
    const retrying = retryWithBackoff(scripted(new Error("busy")), { waitMsFor: () => 0, limitMs: 300 });
    await expect(retrying).rejects.toThrow("busy");
  });

  it("stops waiting on abort, with the signal's reason", async () => {
    const options = { waitMsFor: () => 100_000, signal: AbortSignal.timeout(20) };
    await expect(retryWithBackoff(scripted(new Error("busy")), options)).rejects.toHaveProperty("name", "TimeoutError");
  });

  it("returns a result that follows an abort", async () => {
    const controller = new AbortController();
    const call = async () => controller.abort() ?? "sandbox";
    expect(await retryWithBackoff(call, { waitMsFor: () => 0, signal: controller.signal })).toBe("sandbox");
  });
});

it("reads Retry-After in both forms", () => {
  expect(["2", "0.5", "-1", "soon", "", null].map(parseRetryAfterMs)).toEqual([2000, 500, 0, 0, 0, 0]);
  expect(parseRetryAfterMs(new Date(Date.now() + 3_600_000).toUTCString())).toBeGreaterThan(3_000_000);
});

describe.concurrent("removal", () => {
  it("asks until the request is taken, then only looks", async () => {
    const request = scripted(new PaddockError("rate_limited", "later"), undefined);
    const isGone = scripted(false, true);
    await removeAndConfirm({ request, isGone });
    expect([request.timesMs.length, isGone.timesMs.length]).toEqual([2, 2]);
  });

  it("fails if the thing stays, or the credentials are wrong", async () => {
    const stays = removeAndConfirm({ request: scripted(undefined), isGone: scripted(false), limitMs: 200 });
    await expect(stays).rejects.toThrow("still has it");
    const refused = removeAndConfirm({ request: scripted(new PaddockError("auth", "no"), 1), isGone: scripted(true) });
    await expect(refused).rejects.toHaveProperty("code", "auth");
  });

  it("destroys a create that lands late", async () => {
    const destroyed = [];
    const destroy = async (id) => void destroyed.push(id);
    await destroyLateCreate({ find: scripted([], ["late"]), destroy, watchMs: 60_000 });
    await destroyLateCreate({ find: scripted([], ["unwatched"]), destroy, watchMs: 0 });
    expect(destroyed).toEqual(["late"]);
  });
});
