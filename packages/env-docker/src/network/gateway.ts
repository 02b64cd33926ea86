import { randomBytes } from "node:crypto";
import { isIPv4 } from "node:net";
import {
  isPaddockError,
  messageOf,
  onAbort,
  ownerLabels,
  PaddockError,
  type ProgressEvent,
  raceAbort,
} from "@paddock/core/provider";
import { GatewayClient, HOST_NAME, loadProgram, REQUIREMENTS, type Surroundings } from "@paddock/network-gateway";
import type Docker from "dockerode";
import { type Engine, startOwned } from "../engine/index.js";
import { isPlainRuntime } from "./check.js";
import { findNativeNetwork, type SandboxNetwork } from "./engine-networks.js";
import { ensureGatewayImage, namedGatewayImage } from "./gateway-image.js";
import { IDLE_MS, type Lease, Leases, type Setup } from "./leases.js";
import { acquireOwnNetwork } from "./own-network.js";

export interface GatewayRequest {
  /**
   * A network that the user supplied, through which allowed names are resolved and reached. By default, Paddock's own.
   */
  nativeNetwork?: string | undefined;
  /** Set for sandboxes that will never have firewall rules. Their gateway needs no network, so it starts faster. */
  onlyCarriesEndpoints?: boolean;
  startDeadlineMs: number;
  reportProgress(event: ProgressEvent): void;
}

export interface Gateway {
  client: GatewayClient;
  /** The network around the sandboxes that it connects, or why it cannot connect any. */
  routing: { surroundings: Surroundings } | { obstacle: string };
}

const byEngine = new WeakMap<Engine, Leases<Gateway>>();

/** Older versions of Podman do not know `host-gateway`. */
export function hostNameSettings(engine: Engine, network: SandboxNetwork | undefined): Docker.HostConfig {
  const address = engine.product === "Docker" ? "host-gateway" : network?.surroundings.hostAddresses.find(isIPv4);
  return address ? { ExtraHosts: [`${HOST_NAME}:${address}`] } : {};
}

/** Why this engine cannot leave a sandbox's interface to the gateway, if it cannot. */
export async function findEngineObstacle(engine: Engine): Promise<string | undefined> {
  if (engine.product !== "Docker") return `the engine is ${engine.product}`;
  const runtime = (await engine.info()).DefaultRuntime;
  return isPlainRuntime(runtime) ? undefined : `the engine's default runtime is ${runtime}`;
}

function routingSysctls({ surroundings }: SandboxNetwork): Record<string, string> {
  const hasIpv6 = surroundings.peerRanges.some((range) => range.includes(":"));
  return { ...REQUIREMENTS.routingSysctls, ...(hasIpv6 && REQUIREMENTS.ipv6RoutingSysctls) };
}

function hostConfigOf(engine: Engine, network: SandboxNetwork | undefined, routes: boolean): Docker.HostConfig {
  return {
    NetworkMode: network?.name ?? "none",
    ...(network && hostNameSettings(engine, network)),
    ...(network && routes && { Sysctls: routingSysctls(network) }),
    PidMode: "host",
    UsernsMode: "host",
    CapDrop: ["ALL"],
    CapAdd: REQUIREMENTS.capabilities,
    SecurityOpt: ["no-new-privileges"],
    ReadonlyRootfs: true,
    Tmpfs: { [REQUIREMENTS.writableFolder]: "mode=755" },
    Init: false,
    // Its stdout carries the endpoints' traffic.
    LogConfig: { Type: "none", Config: {} },
  };
}

async function networkFor(engine: Engine, { nativeNetwork }: GatewayRequest, setup: Setup): Promise<SandboxNetwork> {
  if (nativeNetwork) return findNativeNetwork(engine, nativeNetwork);
  const lease = acquireOwnNetwork(engine);
  setup.onRelease(lease.release);
  return lease.ready;
}

function startRouting(client: GatewayClient, { surroundings }: SandboxNetwork): Promise<Gateway["routing"]> {
  return client.call("startRouting", { surroundings }).then(
    () => ({ surroundings }),
    (error: unknown) => ({ obstacle: messageOf(error) }),
  );
}

async function startGateway(engine: Engine, request: GatewayRequest, setup: Setup): Promise<Gateway> {
  const { signal, onRelease, onIdle, retire } = setup;
  const image = await ensureGatewayImage(engine, { signal, reportProgress: request.reportProgress });
  const network = request.onlyCarriesEndpoints ? undefined : await networkFor(engine, request, setup);
  const obstacle = request.nativeNetwork ? "it is on a network of the user's" : await findEngineObstacle(engine);
  const { command, input } = await loadProgram();
  const settings: Docker.ContainerCreateOptions = {
    name: `paddock-gateway-${randomBytes(5).toString("hex")}`,
    Image: image,
    Entrypoint: command,
    Cmd: [],
    User: "0:0",
    Labels: ownerLabels(),
    Healthcheck: { Test: ["NONE"] },
    StopSignal: "SIGKILL",
    HostConfig: hostConfigOf(engine, network, !obstacle),
  };
  try {
    const owned = await startOwned(engine, settings, signal, { onLeftBehind: onRelease });
    onRelease(owned.remove);
    onIdle(owned.streams.setIdle);
    owned.streams.stdin.write(input);
    const client = new GatewayClient(owned.streams);
    onAbort(client.signal, retire);
    await raceAbort(client.call("ping", {}, request.startDeadlineMs), signal);
    if (obstacle || !network) return { client, routing: { obstacle: obstacle ?? "it has no network" } };
    return { client, routing: await raceAbort(startRouting(client, network), signal) };
  } catch (cause) {
    // The engine's own outage says nothing about the gateway, and a run can wait for its end.
    if (isPaddockError(cause, "provider_unavailable")) throw cause;
    const needs = "It needs an image with node, nft and nsenter, and an engine that grants --pid=host and SYS_ADMIN";
    throw new PaddockError("open_failed", `The network gateway did not start: ${messageOf(cause)}. ${needs}`, {
      cause,
      retryable: isPaddockError(cause) && cause.retryable,
    });
  }
}

function keyOf(engine: Engine, { onlyCarriesEndpoints, nativeNetwork }: GatewayRequest): string {
  return JSON.stringify([namedGatewayImage(engine), onlyCarriesEndpoints ? "none" : nativeNetwork]);
}

export function hasGateway(engine: Engine, request: GatewayRequest): boolean {
  return byEngine.get(engine)?.has(keyOf(engine, request)) ?? false;
}

/** One gateway serves all the sandboxes that this process has on a network. */
export function acquireGateway(engine: Engine, request: GatewayRequest): Lease<Gateway> {
  const leases = byEngine.get(engine) ?? new Leases<Gateway>();
  byEngine.set(engine, leases);
  // The user may want to remove their network as soon as the session has closed.
  const idleMs = request.nativeNetwork ? 0 : IDLE_MS;
  return leases.acquire(keyOf(engine, request), (setup) => startGateway(engine, request, setup), idleMs);
}
