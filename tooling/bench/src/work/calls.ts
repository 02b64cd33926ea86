import assert from "node:assert/strict";
import { createPool, openSession } from "@paddock/core";
import docker from "@paddock/env-docker";
import { inTurns, report, type Target, timeMs } from "../measure.js";
import { paddockPeer } from "../peers/paddock.js";
import type { Peer, Sandbox } from "../peers/peer.js";
import type { Bench } from "./bench.js";

const FOUR_KIB = "0123456789abcdef".repeat(256);

export async function echo(sandbox: Sandbox): Promise<void> {
  assert.equal((await sandbox.exec(["/bin/echo", "hello"])).trim(), "hello");
}

export function cycleMs(peer: Peer): Promise<number> {
  return timeMs(async () => {
    const sandbox = await peer.open();
    await echo(sandbox).finally(() => sandbox.close());
  });
}

function against(peers: readonly Peer[], speedUps: Record<string, number>): Target[] {
  return peers.slice(1).map(({ name }) => ({ ours: "paddock", theirs: name, speedUp: speedUps[name] ?? 1 }));
}

export async function smallCalls(bench: Bench): Promise<void> {
  const peers = await bench.peers();
  const sandboxes = new Map<string, Sandbox>();
  const measure = (work: (sandbox: Sandbox) => Promise<unknown>, rounds: number) =>
    inTurns(
      Object.fromEntries([...sandboxes].map(([name, sandbox]) => [name, () => timeMs(() => work(sandbox))])),
      rounds,
    );
  try {
    for (const peer of peers) sandboxes.set(peer.name, await peer.open());
    report("One small exec", await measure(echo, 40), against(peers, { testcontainers: 12 }));
    const targets = [{ ours: "paddock", theirs: "testcontainers", speedUp: 8 }];
    report("Write 4 KiB", await measure((sandbox) => sandbox.write("/tmp/file", FOUR_KIB), 15), targets);
    report(
      "Read 4 KiB",
      await measure(async (sandbox) => assert.equal(await sandbox.read("/tmp/file"), FOUR_KIB), 15),
      targets,
    );
  } finally {
    await Promise.all([...sandboxes.values()].map((sandbox) => sandbox.close()));
  }
}

/** A process's first session also makes its network, and its last removes it. In a run, the others find it there. */
export async function openAndClose(bench: Bench): Promise<void> {
  const peers = await bench.peers();
  const ours = paddockPeer(bench.image);
  const besideAnother = async (): Promise<number> => {
    const other = await ours.open();
    return cycleMs(ours).finally(() => other.close());
  };
  const contenders = Object.fromEntries(peers.map((peer) => [peer.name, () => cycleMs(peer)]));
  const samples = await inTurns({ "paddock, beside another": besideAnother, ...contenders }, 11, { warmsUp: false });
  const targets = against(peers, { "Engine API": 1 / 1.15 });
  const inARun = targets.map((target) => ({ ...target, ours: "paddock, beside another" }));
  report("Open, first exec, close", samples, [...targets, ...inARun]);
}

export async function warmPool({ image }: Bench): Promise<void> {
  const params = { setup: { image } };
  await using pool = createPool();
  const takeMs = async (open: () => ReturnType<typeof pool.open>): Promise<number> => {
    await pool.warm(docker, params, 1);
    const startedAtMs = performance.now();
    await using session = await open();
    assert.equal((await session.exec(["true"])).exitCode, 0);
    return performance.now() - startedAtMs;
  };
  const samples = await inTurns(
    { warm: () => takeMs(() => pool.open(docker, params)), cold: () => takeMs(() => openSession(docker, params)) },
    9,
  );
  report("A session and its first exec", samples, [{ ours: "warm", theirs: "cold", speedUp: 20 }]);
}

export async function manyTasks(bench: Bench): Promise<void> {
  const peers = (await bench.peers()).filter(({ name }) => ["paddock", "testcontainers"].includes(name));
  const runTasks = async (peer: Peer): Promise<void> => {
    let remaining = 100;
    const lane = async (): Promise<void> => {
      while (remaining-- > 0) {
        const sandbox = await peer.open();
        try {
          for (let file = 0; file < 10; file++) await sandbox.write(`/tmp/file${file}`, FOUR_KIB);
          for (let exec = 0; exec < 50; exec++) await echo(sandbox);
        } finally {
          await sandbox.close();
        }
      }
    };
    await Promise.all(Array.from({ length: 16 }, lane));
  };
  const contenders = Object.fromEntries(peers.map((peer) => [peer.name, () => timeMs(() => runTasks(peer))]));
  const samples = await inTurns(contenders, 1, { warmsUp: false });
  report("100 tasks of 50 execs and 10 files, 16 at a time", samples, against(peers, { testcontainers: 4 }));
}
