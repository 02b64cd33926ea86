import { removeIdleResources } from "@paddock/core";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { Leases } from "./leases.js";

const IDLE_MS = 1000;

function setUp() {
  const log = [];
  const leases = new Leases();
  let retire;
  const use = async () => {
    const lease = leases.acquire(
      "key",
      async (setup) => {
        log.push("started");
        retire = setup.retire;
        setup.onRelease(async () => void log.push("removed"));
      },
      IDLE_MS,
    );
    await lease.ready;
    return lease;
  };
  return { log, use, retire: () => retire() };
}

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

it("keeps a resource for a while after each last lease", async () => {
  const { log, use } = setUp();
  await (await use()).release();
  await vi.advanceTimersByTimeAsync(IDLE_MS - 1);
  const lease = await use();
  await vi.advanceTimersByTimeAsync(2 * IDLE_MS);
  await lease.release();
  await lease.release();
  await vi.advanceTimersByTimeAsync(IDLE_MS - 1);
  expect(log).toEqual(["started"]);
  await vi.advanceTimersByTimeAsync(1);
  await (await use()).release();
  await removeIdleResources();
  expect(log).toEqual(["started", "removed", "started", "removed"]);
});

it("does not keep or lend a retired resource", async () => {
  const { log, use, retire } = setUp();
  const old = await use();
  retire();
  const fresh = await use();
  await old.release();
  expect(log).toEqual(["started", "started", "removed"]);
  await fresh.release();
  await removeIdleResources();
});
