import {
  type CreateContext,
  type Endpoint,
  MAIN_SERVICE,
  type Member,
  memberNameOf,
  paramError,
  planMembers,
  raceAbort,
  type ServicesParams,
} from "@paddock/core/provider";
import type Docker from "dockerode";
import { type Engine, type OwnedContainer, startOwned } from "../engine/index.js";
import { findEngineObstacle } from "../network/gateway.js";
import { ensureGatewayImage } from "../network/gateway-image.js";
import { GatewayLink } from "../network/gateway-link.js";
import { PreparedNetwork, type SessionNetwork } from "../network/prepare.js";
import type { DockerSpec } from "../options.js";
import { FIRST_PROCESS } from "../sandbox/first-process.js";
import { writeNameFiles } from "../sandbox/name-files.js";
import { keepTail } from "../sandbox/run-script.js";
import { MemberUplink } from "./member-uplink.js";
import { settleAll } from "./settle-all.js";

/**
 * A group's network. An idle container holds each network namespace, and the services join it. So a service's program
 * starts only when its interface and rules are there, needs no shell, and keeps them when it restarts.
 */
export class GroupNetwork {
  private readonly services: ServicesParams;
  private readonly isAlwaysPublic: boolean;
  private readonly uplinks = new Map<string, MemberUplink>();
  private readonly networks = new Map<string, PreparedNetwork>();
  private readonly holders = new Map<string, OwnedContainer>();
  private readonly removals: (() => Promise<void>)[] = [];
  private image: Promise<string> | undefined;
  private isReleased = false;

  constructor(
    private readonly engine: Engine,
    private readonly spec: DockerSpec,
    private readonly context: CreateContext,
  ) {
    this.services = spec.params.setup.services ?? {};
    this.isAlwaysPublic = Object.values(spec.phases).every(({ network }) => network.network_mode === "public");
  }

  /** Starts the work for each member. All of it must have settled before `release`. */
  open(): Promise<void>[] {
    const checking = this.checkEngine();
    return planMembers(this.services).map((member) => {
      const { services, context } = this;
      const sandbox = `${context.id}-network-${member.name}`;
      const uplinkOf = (name: string): MemberUplink => this.uplinks.get(name) as MemberUplink;
      const { signal } = context;
      const uplink = new MemberUplink({ member, services, sandbox, signal, uplinkOf });
      this.uplinks.set(member.name, uplink);
      return checking.then(() => this.openMember(member, sandbox, uplink));
    });
  }

  holderImage(): Promise<string> {
    this.image ??= ensureGatewayImage(this.engine, this.context);
    return this.image;
  }

  /** A raw socket bypasses the rules, so a service keeps Docker's NET_RAW only if no policy can restrict it. */
  hasRawSockets(name: string): boolean {
    const { lock_network_policy, cap_add } = this.spec.params;
    const asked = name === MAIN_SERVICE ? cap_add : this.services[name]?.cap_add;
    return asked?.includes("NET_RAW") || (this.isAlwaysPublic && lock_network_policy === true);
  }

  modeOf(name: string): string {
    return `container:${this.holders.get(memberNameOf(this.services, name))?.container.id}`;
  }

  /** The group's network as main's driver uses it. The group prepares and releases it, whatever happens to main. */
  forMain(hostConfig: Docker.HostConfig): SessionNetwork {
    const forAll = async (call: (network: PreparedNetwork) => Promise<void>): Promise<void> => {
      await Promise.all([...this.networks.values()].map(call));
    };
    const leaveToGroup = async (): Promise<undefined> => undefined;
    return {
      settings: { hostConfig, containerConfig: {} },
      setPolicy: (policy) => forAll((network) => network.setPolicy(policy)),
      flushEvents: () => forAll((network) => network.flushEvents()),
      endpoint: (port) => this.endpoint(port, MAIN_SERVICE),
      reverseEndpoint: (hostPort) => this.networkOf(MAIN_SERVICE).reverseEndpoint(hostPort),
      recover: async () => false,
      ...{ beforeStart: leaveToGroup, attach: leaveToGroup, disconnect: leaveToGroup, release: leaveToGroup },
    };
  }

  endpoint(port: number, name: string): Promise<Endpoint> {
    return this.networkOf(name).endpoint(port);
  }

  async release(): Promise<void> {
    this.isReleased = true;
    const releases = [...this.networks.values()].map((network) => network.release());
    await settleAll([...releases, ...this.removals.map((remove) => remove())]);
  }

  private networkOf(name: string): PreparedNetwork {
    return this.networks.get(memberNameOf(this.services, name)) as PreparedNetwork;
  }

  private async checkEngine(): Promise<void> {
    const obstacle = await findEngineObstacle(this.engine);
    if (!obstacle) return;
    const problem = `docker cannot connect services, because ${obstacle}`;
    throw paramError("unsupported", "setup.services", problem, "Use Docker with runc or crun");
  }

  private async openMember(member: Member, sandbox: string, uplink: MemberUplink): Promise<void> {
    const { engine, spec, context } = this;
    const { signal, reportProgress } = context;
    const startDeadlineMs = spec.params.allowlist_proxy_start_timeout * 1000;
    const link = new GatewayLink(engine, sandbox, { startDeadlineMs, reportProgress, expectsRules: true });
    const settings = await uplink.prepare();
    const isAlone = Object.keys(this.services).every((name) => name === MAIN_SERVICE);
    const reportBlocked: CreateContext["reportBlocked"] = (traffic, ...rest) =>
      context.reportBlocked(isAlone ? traffic : { ...traffic, service: member.name }, ...rest);
    const firstPolicy = spec.phases.setup.network;
    const memberContext = { ...context, id: sandbox, reportBlocked };
    const network = new PreparedNetwork({ engine, firstPolicy, uplink, link, settings, context: memberContext });
    this.networks.set(member.name, network);
    link.prefetch();

    const options = {
      name: sandbox,
      Image: await this.holderImage(),
      Entrypoint: FIRST_PROCESS,
      Cmd: [],
      User: "0:0",
      Labels: { ...spec.params.labels, ...context.labels },
      Healthcheck: { Test: ["NONE"] },
      StopSignal: "SIGKILL",
      ...settings.containerConfig,
      HostConfig: { ...settings.hostConfig, Init: false, CapDrop: ["ALL"], LogConfig: { Type: "none", Config: {} } },
    };
    const holder = await startOwned(engine, options, signal, { onLeftBehind: (remove) => this.removals.push(remove) });
    this.removals.push(holder.remove);
    this.holders.set(member.name, holder);
    const tail = keepTail(holder.streams);
    holder.streams.stdout.once("close", () => {
      if (!this.isReleased) context.reportLost(`The network of ${member.name} was removed, or the engine went away`);
    });
    await network.attach(holder.container);
    await raceAbort(writeNameFiles(engine, holder, tail, uplink.nameFiles()), signal);
  }
}
