import assert from "node:assert/strict";
import { createPool, openSession, removeIdleResources } from "@paddock/core";
import docker from "@paddock/env-docker";
import { inTurns, report, type Target, timeMs } from "../measure.js";
import { openBareShell } from "../peers/bare-shell.js";
import { engineApiPeer } from "../peers/engine-api.js";
import { paddockPeer } from "../peers/paddock.js";
import type { Peer, Sandbox } from "../peers/peer.js";
import type { Bench } from "./bench.js";

export const ALLOWLIST = { network_mode: "allowlist", allowed_hosts: ["allowed.test"] } as const;
const FOUR_KIB = "0123456789abcdef".repeat(256);

export async function echo(sandbox: Pick<Sandbox, "exec">): Promise<void> {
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
  const measure = (work: (sandbox: Sandbox) => Promise<unknown>, rounds: number, others = {}) => {
    const contenders = [...sandboxes].map(([name, sandbox]) => [name, () => timeMs(() => work(sandbox))]);
    return inTurns({ ...Object.fromEntries(contenders), ...others }, rounds);
  };
  const bareShell = await openBareShell(bench.image);
  try {
    for (const peer of peers) sandboxes.set(peer.name, await peer.open());
    const floor = { "a bare shell": () => timeMs(() => echo(bareShell)) };
    report("One small exec", await measure(echo, 40, floor), against(peers, { testcontainers: 12 }));
    const targets = [{ ours: "paddock", theirs: "testcontainers", speedUp: 8 }];
    report("Write 4 KiB", await measure((sandbox) => sandbox.write("/tmp/file", FOUR_KIB), 15), targets);
    report(
      "Read 4 KiB",
      await measure(async (sandbox) => assert.equal(await sandbox.read("/tmp/file"), FOUR_KIB), 15),
      targets,
    );
  } finally {
    await Promise.all([bareShell, ...sandboxes.values()].map((sandbox) => sandbox.close()));
  }
}

/** Each of Paddock's sessions is its process's only one. The gateway stays between them, except for the first open. */
export async function openAndClose(bench: Bench): Promise<void> {
  const peers = await bench.peers();
  const ours = (params: object): Peer => paddockPeer(bench.image, "paddock", params);
  const switching = async (): Promise<void> => {
    await using session = await openSession(docker, { setup: { image: bench.image }, run_network_policy: ALLOWLIST });
    await session.enterPhase("run");
    assert.equal((await session.exec(["/bin/echo", "hello"])).stdout, "hello\n");
  };
  const contenders = {
    ...Object.fromEntries(peers.map((peer) => [peer.name, () => cycleMs(peer)])),
    "Engine API, NetworkDisabled": () => cycleMs(engineApiPeer(bench.image, { NetworkDisabled: true })),
    "paddock, no-network": () => cycleMs(ours({ network_policy: "no-network" })),
    "paddock, with a switch": () => timeMs(switching),
  };
  report("Open, first exec, close", await inTurns(contenders, 21), [
    ...against(peers, { testcontainers: 1.5 }),
    { ours: "paddock, no-network", theirs: "Engine API", speedUp: 1.5 },
    { ours: "paddock, with a switch", theirs: "Engine API", speedUp: 1.5 },
  ]);

  const firstOpen = async (): Promise<number> => {
    await removeIdleResources();
    return cycleMs(ours({}));
  };
  report("The same as a process's first open", await inTurns({ paddock: firstOpen }, 5), []);
  await withoutGatewayImage(async () => {
    const samples = await inTurns(
      { paddock: () => cycleMs(ours({})), "Engine API": () => cycleMs(engineApiPeer(bench.image)) },
      7,
    );
    report("The same with no gateway image", samples, []);
  });
}

async function withoutGatewayImage(work: () => Promise<void>): Promise<void> {
  const named = process.env.PADDOCK_GATEWAY_IMAGE ?? "";
  process.env.PADDOCK_GATEWAY_IMAGE = "paddock-bench/absent";
  await work().finally(() => {
    process.env.PADDOCK_GATEWAY_IMAGE = named;
  });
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
  report("100 tasks of 50 execs and 10 files, 16 at a time", samples, against(peers, { testcontainers: 6 }));
}
