import { LABELS, PaddockError, retryWithBackoff } from "@paddock/core/provider";
import type Docker from "dockerode";
import { claimGuard, type Engine, engineCall, statusOf } from "../engine/index.js";
import { removeUnlessUsed } from "../engine/remove-unless-used.js";
import {
  bridgeOptions,
  findDefaultBridge,
  hostAddressesOn,
  ICC_OPTION,
  inspectNetwork,
  type SandboxNetwork,
} from "./engine-networks.js";
import { IDLE_MS, type Lease, Leases, type Setup } from "./leases.js";

export const SHARED_NETWORK = "paddock-shared";
/**
 * It is fixed, so that every gateway can block it, even before the network exists. No real network uses 240.0.0.0/4, so
 * it hides nothing from the sandboxes.
 */
export const SHARED_SUBNET = "250.213.0.0/16";
const HOST_ADDRESS = "250.213.0.1";
/** Another process may be creating or removing the network at the same moment. */
const CREATE_LIMIT_MS = 20_000;

export interface SharedNetwork extends SandboxNetwork {
  /** Creates the network again if another process has removed it. Resolves to its id. */
  ensure(): Promise<string>;
  /** The id that it had when this process last looked. */
  lastId: string;
}

const byEngine = new WeakMap<Engine, Leases<SharedNetwork>>();

function checkIsolation({ Options, IPAM, EnableIPv6 }: Docker.NetworkInspectInfo): void {
  if (Options?.[ICC_OPTION] === "false" && IPAM?.Config?.[0]?.Subnet === SHARED_SUBNET && !EnableIPv6) return;
  const fault = `The engine has a network "${SHARED_NETWORK}" that Paddock did not make, and that would not isolate sandboxes`;
  throw new PaddockError("open_failed", `${fault}. Remove it`);
}

async function findOrCreate(engine: Engine, defaultBridge: Docker.NetworkInspectInfo | undefined): Promise<string> {
  const existing = await inspectNetwork(engine, SHARED_NETWORK);
  if (existing) {
    checkIsolation(existing);
    return existing.Id;
  }
  const creation = engine.docker.createNetwork({
    Name: SHARED_NETWORK,
    CheckDuplicate: true,
    Driver: "bridge",
    IPAM: { Config: [{ Subnet: SHARED_SUBNET, Gateway: HOST_ADDRESS }] },
    Options: bridgeOptions(engine, defaultBridge),
    Labels: { [LABELS.managed]: "true" },
  });
  return (await engineCall("create a network for its sandboxes", creation, "open_failed")).id;
}

/** Leaves it if a sandbox is on it. */
export async function removeSharedNetwork(docker: Docker): Promise<void> {
  const found = await docker.listNetworks({ filters: { name: [SHARED_NETWORK], label: [LABELS.managed] } });
  for (const { Id } of found) await removeUnlessUsed(docker.getNetwork(Id));
}

async function join(engine: Engine, { onRelease }: Setup): Promise<SharedNetwork> {
  const defaultBridge = await findDefaultBridge(engine);
  const claim = await claimGuard(engine);
  onRelease(async () => {
    await engineCall("remove Paddock's network", removeSharedNetwork(engine.docker));
    claim.release();
  });
  const waitMsFor = (error: unknown): number | undefined => (statusOf(error) === undefined ? undefined : 0);
  const network: SharedNetwork = {
    name: SHARED_NETWORK,
    surroundings: { peerRanges: [SHARED_SUBNET], hostAddresses: [HOST_ADDRESS, ...hostAddressesOn(defaultBridge)] },
    lastId: "",
    async ensure() {
      const finding = (): Promise<string> => findOrCreate(engine, defaultBridge);
      network.lastId = await retryWithBackoff(finding, { waitMsFor, limitMs: CREATE_LIMIT_MS });
      return network.lastId;
    },
  };
  await network.ensure();
  claim.created();
  return network;
}

/**
 * The network of every sandbox on the engine that has neither a gateway nor rules, whichever process owns it. There is
 * only one, because Docker 20.10 drops the rules between networks for a moment whenever it creates any network, while
 * the rule within a network always holds. Each process tries to remove it when it has finished, so the last one does.
 */
export function acquireSharedNetwork(engine: Engine): Lease<SharedNetwork> {
  const leases = byEngine.get(engine) ?? new Leases<SharedNetwork>();
  byEngine.set(engine, leases);
  return leases.acquire("", (setup) => join(engine, setup), IDLE_MS);
}
