import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { cpus, homedir, loadavg, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { removeIdleResources } from "@paddock/core";
import { messageOf } from "@paddock/core/internal";
import { findLab, type Lab, startPrivateEngine } from "@paddock/lab";
import { dockerCliPeer } from "./peers/docker-cli.js";
import { engineApiPeer } from "./peers/engine-api.js";
import { IMAGE, installPeers } from "./peers/install.js";
import { paddockPeer } from "./peers/paddock.js";
import type { Peer } from "./peers/peer.js";
import { PYTHON_PEERS, pythonPeer } from "./peers/python.js";
import { testcontainersPeer } from "./peers/testcontainers.js";
import { agents } from "./work/agents.js";
import type { Bench } from "./work/bench.js";
import { bulk } from "./work/bulk.js";
import { cycleMs, manyTasks, openAndClose, smallCalls, warmPool } from "./work/calls.js";
import { kubernetes } from "./work/kubernetes.js";
import { modelGateway } from "./work/model-gateway.js";
import { network } from "./work/network.js";
import { harborPlugin, pythonClient } from "./work/python.js";
import { reverse } from "./work/reverse.js";
import { liveSessions, longRun, startUp, throttledRun } from "./work/scale.js";
import { manyGroups, services } from "./work/services.js";
import { trees } from "./work/trees.js";

const WORK: Record<string, (bench: Bench) => Promise<void>> = {
  calls: smallCalls,
  open: openAndClose,
  network,
  reverse,
  services,
  groups: manyGroups,
  warm: warmPool,
  agents,
  bulk,
  trees,
  gateway: modelGateway,
  python: pythonClient,
  harbor: harborPlugin,
  tasks: manyTasks,
  startup: startUp,
  live: liveSessions,
  long: longRun,
  throttled: throttledRun,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    "peers-dir": { type: "string", default: join(homedir(), ".cache", "paddock-bench") },
    python: { type: "string", default: "python3" },
    skip: { type: "string", multiple: true, default: [] },
  },
});
const machine = `${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}`;
/** These need neither an engine nor the peers. The cluster's part runs only when it is named alone. */
const ALONE = new Map([
  ["gateway", modelGateway],
  ["kubernetes", kubernetes],
]);
const alone = ALONE.get(positionals.join());
if (alone) {
  console.log(`${machine}, load ${loadavg()[0]}`);
  await alone();
  process.exit(0);
}
const unknown = positionals.find((name) => !Object.hasOwn(WORK, name));
if (unknown) throw new Error(`There is no benchmark "${unknown}". Choose from: ${Object.keys(WORK).join(", ")}`);
if (!findLab()) process.exit(1);
// The lab's own engine has IPv6 on, unlike Docker as installed. That would slow the peers, which use its bridge.
await using engine = await startPrivateEngine({
  images: ["debian", "gateway"],
  daemonConfig: { ipv6: false, "fixed-cidr-v6": undefined },
});
Object.assign(process.env, engine.env);

const peersDir = resolve(values["peers-dir"]);
await mkdir(peersDir, { recursive: true });
const needsPeers =
  positionals.length === 0 ||
  positionals.some((name) => !["agents", "trees", "python", "harbor", "groups"].includes(name));
if (needsPeers) await installPeers(peersDir, values.python, engine.images.debian);
const scratchDir = await mkdtemp(join(tmpdir(), "paddock-bench-"));
const started: Peer[] = [];
let usable: Promise<Peer[]> | undefined;

/** A peer that cannot run here is named, and left out. */
async function findUsablePeers({ onEngineHost }: Lab): Promise<Peer[]> {
  const places = { peersDir, scratchDir, onEngineHost };
  started.push(
    paddockPeer(IMAGE),
    engineApiPeer(IMAGE),
    dockerCliPeer(IMAGE, scratchDir),
    testcontainersPeer(IMAGE, peersDir),
  );
  started.push(
    ...PYTHON_PEERS.filter((name) => !values.skip.includes(name)).map((name) => pythonPeer(name, IMAGE, places)),
  );
  const peers: Peer[] = [];
  for (const peer of started) {
    try {
      await cycleMs(peer);
      peers.push(peer);
    } catch (error) {
      if (peer === started[0]) throw error;
      console.log(`${peer.name} cannot run here: ${messageOf(error)}`);
    }
  }
  return peers;
}

console.log(`${machine}, load ${loadavg()[0]}`);
try {
  const peers = (): Promise<Peer[]> => {
    usable ??= findUsablePeers(engine.lab);
    return usable;
  };
  for (const name of positionals.length > 0 ? positionals : Object.keys(WORK))
    await WORK[name]?.({ image: needsPeers ? IMAGE : engine.images.debian, scratchDir, python: values.python, peers });
} finally {
  for (const peer of started) peer.stop?.();
  await removeIdleResources();
  await rm(scratchDir, { recursive: true, force: true });
}
