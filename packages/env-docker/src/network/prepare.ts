import {
  type CreateContext,
  type DriverListener,
  type Endpoint,
  type HostPort,
  messageOf,
  type NetworkPolicy,
  onAbort,
  PaddockError,
  raceAbort,
  settlesWithin,
} from "@paddock/core/provider";
import { type Applied, Endpoints, listenInSandbox, type NameFiles } from "@paddock/network-gateway";
import type Docker from "dockerode";
import { type Engine, removeContainer } from "../engine/index.js";
import { checkRuntime, sharesNamespace } from "./check.js";
import { chooseUplink } from "./choose-uplink.js";
import { GatewayLink, type Link } from "./gateway-link.js";
import { type NetworkSpec, nativeNetworkOf } from "./options.js";
import type { NetworkNeeds, Uplink, UplinkSettings } from "./uplink.js";

/** The event for attempts that were blocked after the gateway's records were full. */
const UNLISTED = { host: "(unlisted)", port: null, protocol: "other" } as const;

/** How long a close waits for the last blocked traffic. */
const COLLECT_GRACE_MS = 5000;

const READERS_WAIT =
  "This engine runs sandboxes in a user namespace. A connection that a policy switch blocks carries no more data, " +
  "but a program that only reads from it waits until its own time-out";

function plansRules({ product }: Engine, spec: NetworkSpec): boolean {
  const { network, network_events } = spec.params;
  const modes = new Set(Object.values(spec.phases).map((phase) => phase.network.network_mode));
  if (network === "none" || sharesNamespace(network)) return false;
  // Podman's networks cannot keep containers apart, and it leaves even loopback down until one is connected.
  if (product === "Podman" && (!network || modes.has("no-network"))) return true;
  return modes.size > 1 || modes.has("allowlist") || modes.has("denylist") || network_events;
}

function needsOf(engine: Engine, spec: NetworkSpec): NetworkNeeds {
  const { cap_add, lock_network_policy, network_events } = spec.params;
  const hasRules = plansRules(engine, spec);
  return {
    isPublicAtStart: spec.phases.setup.network.network_mode === "public",
    plansRules: hasRules,
    recordsEvents: network_events,
    hasRawSockets: cap_add.includes("NET_RAW") || (lock_network_policy === true && !hasRules),
  };
}

interface NetworkParts {
  engine: Engine;
  firstPolicy: NetworkPolicy;
  uplink: Uplink;
  link: GatewayLink;
  settings: UplinkSettings;
  context: CreateContext;
}

/** One sandbox's network, from before its container exists until after it is gone. */
export class PreparedNetwork {
  /** To be spread into the container's settings. */
  readonly settings: UplinkSettings;
  private readonly engine: Engine;
  private readonly context: CreateContext;
  private readonly firstPolicy: NetworkPolicy;
  private readonly uplink: Uplink;
  private readonly link: GatewayLink;
  private readonly endpoints: Endpoints;
  private container!: Docker.Container;
  /** Set once the sandbox depends on a gateway, for its rules or its interface. */
  private enforcer: Link | undefined;
  private stopWatching: (() => void) | undefined;
  private removal: Promise<unknown> | undefined;
  private lastCollection: Promise<unknown> = Promise.resolve();
  private hasRules = false;
  private isReleased = false;

  constructor({ engine, firstPolicy, uplink, link, settings, context }: NetworkParts) {
    this.engine = engine;
    this.context = context;
    this.firstPolicy = firstPolicy;
    this.uplink = uplink;
    this.link = link;
    this.settings = settings;
    this.endpoints = new Endpoints(context.id, async () => (await link.connect(this.container)).client);
  }

  async beforeStart(container: Docker.Container): Promise<void> {
    await this.uplink.beforeStart?.(container);
  }

  /** Called after a failed start. Resolves to true if another try may work. */
  async recover(): Promise<boolean> {
    return (await this.uplink.recover?.()) ?? false;
  }

  /**
   * Called once the container has started. When it resolves, the setup phase's policy is in force. The caller must write
   * the files that it gives, before any of the sandbox's programs run.
   *
   * `onInspected` is the moment to start an exec. Docker 20.10 answers no inspect while one starts.
   */
  async attach(container: Docker.Container, onInspected?: () => void): Promise<NameFiles | undefined> {
    this.container = container;
    const { uplink, context } = this;
    if (uplink.startsWithGateway) await raceAbort(this.enlistGateway(), context.signal);
    onInspected?.();
    if (uplink.startsWithGateway) await raceAbort(this.enforce(this.firstPolicy), context.signal);
    return uplink.nameFiles?.(container);
  }

  async setPolicy(policy: NetworkPolicy): Promise<void> {
    try {
      const applied = await this.enforce(policy);
      if (applied?.resetsReaders || policy.network_mode === "public") return;
      this.context.reportProgress({ kind: "warning", message: READERS_WAIT });
    } catch (error) {
      await this.shut();
      throw error;
    }
  }

  private async enforce(policy: NetworkPolicy): Promise<Applied | undefined> {
    const applied = await this.uplink.enforce(this.enforcer ?? (await this.enlistGateway()), policy);
    this.hasRules ||= applied !== undefined;
    return applied;
  }

  private async enlistGateway(): Promise<Link> {
    const link = await this.link.connect(this.container);
    checkRuntime(link.container.HostConfig.Runtime);
    this.enforcer = link;
    this.stopWatching = onAbort(link.client.signal, (reason) => {
      if (this.isReleased) return;
      void this.shut();
      this.context.reportLost(`${messageOf(reason)}, so the sandbox was removed`);
    });
    return link;
  }

  /**
   * Removes the container, even a kept one, because without a gateway that is the only way to keep it off the network.
   * Resolves as soon as the container is paused, so the caller gets the real error before the container's exit is
   * reported.
   */
  private async shut(): Promise<void> {
    if (this.isReleased) return;
    const frozen = Promise.allSettled([this.container.pause()]);
    // The session's end removes the container too, or else `gc` does, and each reports its own failure.
    this.removal = Promise.allSettled([frozen.then(() => removeContainer(this.engine, this.container.id))]);
    if ((await frozen)[0].status === "rejected") await this.removal;
  }

  async flushEvents(): Promise<void> {
    if (!this.enforcer || !this.hasRules || this.isReleased) return;
    const collecting = this.enforcer.client.call("collect", { sandbox: this.context.id });
    this.lastCollection = collecting;
    const { traffic, unlistedCount } = await collecting;
    const now = Date.now();
    for (const { host, port, protocol, count, ageMs } of traffic.sort((a, b) => b.ageMs - a.ageMs)) {
      this.context.reportBlocked({ host, port, protocol }, count, new Date(now - ageMs));
    }
    if (unlistedCount > 0) this.context.reportBlocked(UNLISTED, unlistedCount);
  }

  endpoint(port: number): Promise<Endpoint> {
    if (this.isReleased) throw new PaddockError("session_closed", "The session is closed");
    return this.endpoints.open(port);
  }

  async reverseEndpoint(hostPort: HostPort): Promise<DriverListener> {
    const { client: gateway, container } = await this.link.connect(this.container);
    checkRuntime(container.HostConfig.Runtime, "open a reverse endpoint");
    return listenInSandbox(gateway, this.context.id, hostPort, (reason) => {
      // Programs that use the URL would otherwise seem to fail by their own fault. A policy's gateway reports its death
      // elsewhere.
      if (this.isReleased || this.enforcer?.client === gateway) return;
      this.context.reportLost(`${messageOf(reason)}, so the reverse endpoint no longer works`);
    });
  }

  /**
   * Releases everything except the network, which cannot be removed while the container is on it. Safe to call twice.
   */
  async disconnect(): Promise<void> {
    this.isReleased = true;
    this.stopWatching?.();
    this.endpoints.close();
    await Promise.all([this.removal, settlesWithin(this.lastCollection, COLLECT_GRACE_MS)]);
    await this.link.release();
  }

  /** Call this after the container has been removed, or left running under `keep`. Safe to call twice. */
  async release(): Promise<void> {
    try {
      await this.disconnect();
    } finally {
      await this.uplink.release?.();
    }
  }
}

/** What a session needs of its network, which may be a group's. */
export type SessionNetwork = Pick<PreparedNetwork, keyof PreparedNetwork>;

export async function prepareNetwork(
  engine: Engine,
  spec: NetworkSpec,
  mountTargets: readonly string[],
  context: CreateContext,
): Promise<PreparedNetwork> {
  const { params } = spec;
  const needs = needsOf(engine, spec);
  const request = {
    nativeNetwork: nativeNetworkOf(params),
    startDeadlineMs: params.allowlist_proxy_start_timeout * 1000,
    reportProgress: context.reportProgress,
  };
  const uplink = await chooseUplink({ engine, params, needs, mountTargets, request, context });
  context.onFailure(async () => uplink.release?.());
  const onlyCarriesEndpoints = params.lock_network_policy === true && !uplink.startsWithGateway;
  const link = new GatewayLink(engine, context.id, {
    ...request,
    onlyCarriesEndpoints,
    expectsRules: needs.plansRules,
  });
  context.onFailure(() => link.release());
  if (uplink.startsWithGateway) link.prefetch();
  const { hostConfig, containerConfig } = await uplink.prepare();
  const settings = { hostConfig: { ...hostConfig, CapDrop: needs.hasRawSockets ? [] : ["NET_RAW"] }, containerConfig };
  const network = new PreparedNetwork({
    engine,
    firstPolicy: spec.phases.setup.network,
    uplink,
    link,
    settings,
    context,
  });
  context.onFailure(() => network.release());
  return network;
}
