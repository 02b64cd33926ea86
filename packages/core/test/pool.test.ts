import { setTimeout as sleep } from "node:timers/promises";
import { expect, it, vi } from "vitest";
import { createPool, openSession } from "../src/index.js";
import { deferred } from "../src/provider.js";
import { localProvider } from "./local-provider.js";

const PATIENT = { timeout: 30_000 };
const cycle = async (pool, provider) => (await pool.open(provider)).close();

it("holds one limit over every pool of the process, until each destroy is confirmed", async () => {
  const { provider, record } = localProvider({ driver: (base) => ({ destroy: () => sleep(30).then(base.destroy) }) });
  await using strict = createPool({ limit: 3 });
  await using lax = createPool({ limit: 10 });
  await Promise.all(Array.from({ length: 24 }, (_, index) => cycle(index % 2 ? lax : strict, provider)));
  expect(record.peak).toBe(3);
  expect(record.createdAtMs).toHaveLength(24);
});

it("does not count a bare session or another provider's", async () => {
  const [one, other] = [localProvider(), localProvider()];
  await using pool = createPool({ limit: 1 });
  await using _bare = await openSession(one.provider);
  await Promise.all([pool.open(one.provider), pool.open(other.provider)]);
  expect([one.record.alive.size, other.record.alive.size]).toEqual([2, 1]);
});

it("spaces opens", async () => {
  const { provider, record } = localProvider();
  await using pool = createPool({ opensPerSecond: 20 });
  const startedAtMs = performance.now();
  await Promise.all(Array.from({ length: 8 }, () => cycle(pool, provider)));
  for (const [index, atMs] of record.createdAtMs.entries())
    expect(atMs - startedAtMs).toBeGreaterThanOrEqual(index * 50);
});

it("frees the slot of a failed open, and of an abandoned one only when its sandbox is gone", async () => {
  const late = deferred();
  const steps = [() => Promise.reject(new Error("no room")), () => late.promise];
  const { provider, record } = localProvider({ before: () => steps.shift()?.() });
  await using pool = createPool({ limit: 1 });
  await expect(pool.open(provider)).rejects.toMatchObject({ code: "open_failed" });
  const abandoned = expect(pool.open(provider, { setup: { build_timeout_seconds: 0.05 } })).rejects.toThrow("0.05 s");
  const next = pool.open(provider);
  await sleep(200);
  expect(record.createdAtMs).toHaveLength(2);
  late.resolve();
  await Promise.all([abandoned, next]);
  expect(record.peak).toBe(1);
});

it("rejects a waiting open on abort and on close, and closes what is open", async () => {
  const { provider, record } = localProvider();
  const pool = createPool({ limit: 1 });
  await pool.open(provider);
  await expect(pool.open(provider, {}, { signal: AbortSignal.timeout(20) })).rejects.toMatchObject({
    name: "TimeoutError",
  });
  const waiting = expect(pool.open(provider)).rejects.toMatchObject({ code: "session_closed" });
  await pool.close();
  await waiting;
  expect([record.alive.size, record.createdAtMs.length]).toEqual([0, 1]);
});

it("fails instead of waiting for ever on slots that cannot be freed", async () => {
  let isStuck = true;
  const { provider } = localProvider({
    driver: (base) => ({ destroy: () => (isStuck ? Promise.reject(new Error("stuck")) : base.destroy()) }),
  });
  await using pool = createPool({ limit: 1 });
  const session = await pool.open(provider);
  const waiting = expect(pool.open(provider)).rejects.toThrow(/Every slot.*stuck/);
  await expect(session.close()).rejects.toMatchObject({ code: "close_failed" });
  await waiting;
  isStuck = false;
  await session.close();
  await cycle(pool, provider);
});

it("hands out each warm session once, only for its own params, and replaces it", async () => {
  const { provider, record } = localProvider();
  const params = { env_variables: { A: "1" } };
  const pool = createPool();
  await pool.warm(provider, params, 2);
  const warmIds = [...record.alive];
  expect(warmIds).not.toContain((await pool.open(provider, { env_variables: { A: "2" } })).id);
  const taken = await Promise.all([pool.open(provider, params), pool.open(provider, params)]);
  expect(taken.map(({ id }) => id).sort()).toEqual(warmIds.sort());
  await vi.waitFor(() => expect(record.alive.size).toBe(5), PATIENT);
  await pool.warm(provider, params, 0);
  await vi.waitFor(() => expect(record.alive.size).toBe(3), PATIENT);
  await pool.close();
  expect(record.alive.size).toBe(0);
});

it("gives a warm session's slot to an open that waits", async () => {
  const { provider, record } = localProvider();
  await using pool = createPool({ limit: 2 });
  await pool.warm(provider, {}, 2);
  const others = await Promise.all(["1", "2"].map((A) => pool.open(provider, { env_variables: { A } })));
  expect([...record.alive].sort()).toEqual(others.map(({ id }) => id).sort());
  expect(record.peak).toBe(2);
});

it("replaces a warm session that was lost", async () => {
  const { provider, record } = localProvider();
  await using pool = createPool();
  await pool.warm(provider, {}, 1);
  record.contexts[0].reportLost("it was removed");
  await vi.waitFor(() => expect([...record.alive]).toEqual([record.contexts[1]?.id]), PATIENT);
  expect((await (await pool.open(provider)).exec("true")).exitCode).toBe(0);
});

it("refuses bad options", async () => {
  expect(() => createPool({ limit: 0 })).toThrow("limit");
  expect(() => createPool({ limt: 1 })).toThrow('"limit"');
  await expect(createPool({ limit: 1 }).warm(localProvider().provider, {}, 2)).rejects.toThrow("count");
});

it("refuses warm sessions that together pass the limit", async () => {
  const { provider } = localProvider();
  await using pool = createPool({ limit: 2 });
  await pool.warm(provider, {}, 1);
  await pool.warm(provider, {}, 2);
  await expect(pool.warm(provider, { env_variables: { A: "1" } }, 1)).rejects.toThrow("3 in all");
});
