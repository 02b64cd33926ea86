// The guard (engine/guard.ts) runs this after the owning process has died. There is nobody to report a failure to, so
// it retries until its deadline and leaves the rest to `paddock gc`.
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { LABELS } from "@paddock/core/provider";
import { createClient } from "./engine/client.js";
import type { GuardState, SweepOrders } from "./engine/guard.js";
import { listSnapshots, removeSnapshot } from "./image/snapshot-store.js";
import { removeSharedNetwork } from "./network/shared-network.js";

const ROUND_INTERVAL_MS = 500;
/** How long to wait for a create request that was still in progress when the owner died. */
const LATE_CREATE_MS = 20_000;
const GIVE_UP_MS = 60_000;

const { address, apiVersion, label } = (await json(process.stdin)) as SweepOrders;
const { docker } = createClient(address, apiVersion);
const filters = { label: [label] };

/** Whether nothing was left. */
async function sweep(): Promise<boolean> {
  const containers = await docker.listContainers({ all: true, filters });
  const unwanted = containers.filter(({ Labels, State }) => !(Labels[LABELS.kept] && State === "running"));
  await Promise.allSettled(unwanted.map(({ Id }) => docker.getContainer(Id).remove({ force: true, v: true })));
  const volumes = (await docker.listVolumes({ filters })).Volumes ?? [];
  await Promise.allSettled(volumes.map(({ Name }) => docker.getVolume(Name).remove()));
  const networks = await docker.listNetworks({ filters });
  await Promise.allSettled(networks.map(({ Id }) => docker.getNetwork(Id).remove()));
  // If another process's fork still uses a snapshot, the snapshot is untagged now and deleted when that fork closes.
  for (const snapshot of await listSnapshots(docker, label)) await removeSnapshot(docker, snapshot);
  const isNetworkNeeded = unwanted.length < containers.length;
  return unwanted.length + volumes.length === 0 && (networks.length === 0 || isNetworkNeeded);
}

async function sweepSharedNetwork(): Promise<boolean> {
  await removeSharedNetwork(docker);
  return true;
}

setTimeout(() => process.exit(1), GIVE_UP_MS).unref();
const watchUntil = Date.now() + ((process.argv[2] as GuardState) === "creating" ? LATE_CREATE_MS : 0);
while (!(await sweep().catch(() => false)) || Date.now() < watchUntil) await sleep(ROUND_INTERVAL_MS);
// Only once, because each removal makes another process's open start again if it was about to join that network.
while (!(await sweepSharedNetwork().catch(() => false))) await sleep(ROUND_INTERVAL_MS);
