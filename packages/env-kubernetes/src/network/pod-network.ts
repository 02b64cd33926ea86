import type { V1Pod } from "@kubernetes/client-node";
import {
  type CreateContext,
  type DriverListener,
  type Endpoint,
  type HostPort,
  MAIN_SERVICE,
  messageOf,
  type NetworkPolicy,
  onAbort,
  PaddockError,
  raceAbort,
} from "@paddock/core/provider";
import { Endpoints, GatewayClient, listenInSandbox, loadProgram, reportBlockedTraffic } from "@paddock/network-gateway";
import { startExec } from "../api/exec.js";
import { resolveGatewayImage } from "../images.js";
import type { Params } from "../options.js";
import type { Pod } from "../pod/pod.js";
import { waitForContainer } from "../pod/start.js";
import { Waiting } from "../pod/waiting.js";
import { sideServicesOf } from "../services/params.js";
import { GATEWAY, gatewayContainer, type PodRole } from "./containers.js";

/** No range is set apart for other pods, because a restrictive policy blocks them like any other address. */
const SURROUNDINGS = { peerRanges: [], hostAddresses: [] };
const CAPABILITY_BITS = { NET_ADMIN: 12n, NET_RAW: 13n, SYS_ADMIN: 21n };

export interface NetworkParts {
  pod: Pod;
  params: Params;
  context: CreateContext;
  /** Aborts when the pod is let go. */
  signal: AbortSignal;
  /** Something that the session depends on has died. */
  onLost(reason: string): void;
}

function startFailure(problem: string): PaddockError {
  const needs = "Check that gateway_image has sh, sleep, node and nft, and is for the node's CPU";
  return new PaddockError("open_failed", `The network gateway did not start: ${problem}. ${needs}`);
}

/** An admission webhook can change a pod, and rules in the node's own namespace would cut off the node. */
function checkIsolation({ spec }: V1Pod): void {
  const shared = (["hostNetwork", "hostPID", "shareProcessNamespace"] as const).find((field) => spec?.[field]);
  if (shared) throw new PaddockError("unsupported", `The cluster gave the pod ${shared}, so no policy would hold`);
}

/** `status` is /proc/self/status of a process in the task's container. */
export function checkCapabilities(status: string): void {
  const mask = BigInt(`0x${/^CapBnd:\s*([\da-f]+)$/m.exec(status)?.[1] ?? "ffffffff"}`);
  const [name] = Object.entries(CAPABILITY_BITS).find(([, bit]) => (mask >> bit) & 1n) ?? [];
  if (name) throw new PaddockError("unsupported", `The cluster lets the sandbox have ${name}, so no policy would hold`);
}

/** A pod's gateways. One that the pod did not start with is added as an ephemeral container when it is first needed. */
export class PodNetwork {
  private readonly gateways = new Map<PodRole, Promise<GatewayClient>>();
  private readonly endpoints: Endpoints;
  private enforcer: GatewayClient | undefined;

  constructor(private readonly parts: NetworkParts) {
    this.endpoints = new Endpoints(parts.context.id, () => this.anyGateway());
    onAbort(parts.signal, () => this.endpoints.close());
  }

  private get hasSideServices(): boolean {
    return sideServicesOf(this.parts.params).length > 0;
  }

  /** For a pod that starts with a gateway. When it resolves, the policy is in force. */
  async start(policy: NetworkPolicy, waiting: Waiting): Promise<void> {
    this.gateways.set("sidecar", this.connect(GATEWAY, "sidecar", waiting));
    await this.setPolicy(policy);
  }

  async setPolicy(policy: NetworkPolicy): Promise<void> {
    if (!this.gateways.has("sidecar") && policy.network_mode === "public") return;
    const gateway = await this.gateway("sidecar");
    checkIsolation(this.parts.pod.state);
    const surroundings = { ...SURROUNDINGS, takesOnlyReplies: this.hasSideServices };
    await gateway.call("apply", { sandbox: this.parts.context.id, policy, surroundings });
    // The rules outlive the gateway, but allowed names would stop working.
    if (!this.enforcer) onAbort(gateway.signal, (reason) => this.parts.onLost(messageOf(reason)));
    this.enforcer = gateway;
  }

  async flushEvents(): Promise<void> {
    const { context, signal } = this.parts;
    if (!this.enforcer || signal.aborted) return;
    const service = this.hasSideServices ? MAIN_SERVICE : undefined;
    await reportBlockedTraffic(this.enforcer, {
      id: context.id,
      reportBlocked: (traffic, count, firstAt) => context.reportBlocked({ ...traffic, service }, count, firstAt),
    });
  }

  endpoint(port: number): Promise<Endpoint> {
    return this.endpoints.open(port);
  }

  async reverseEndpoint(hostPort: HostPort): Promise<DriverListener> {
    const { context, onLost } = this.parts;
    return listenInSandbox(await this.anyGateway(), context.id, hostPort, (reason) =>
      onLost(`${messageOf(reason)}, so the reverse endpoint no longer works`),
    );
  }

  private anyGateway(): Promise<GatewayClient> {
    return this.gateways.get("sidecar") ?? this.gateway("carrier");
  }

  private gateway(role: PodRole): Promise<GatewayClient> {
    const known = this.gateways.get(role);
    if (known) return known;
    const added = this.add(role);
    this.gateways.set(role, added);
    // A carrier holds no state, so the next call can start the program again.
    const forget = (): void => void (role === "carrier" && this.gateways.delete(role));
    added.then(({ signal }) => onAbort(signal, forget), forget);
    return added;
  }

  private async add(role: PodRole): Promise<GatewayClient> {
    const { pod, params, context, signal } = this.parts;
    const waiter = { signal, reportProgress: context.reportProgress };
    const waiting = new Waiting(waiter, params.setup.build_timeout_seconds);
    try {
      const container = gatewayContainer(params, role, await resolveGatewayImage(params, role, waiter), role);
      const body = { spec: { ephemeralContainers: [container] } };
      await pod.cluster.pods.patch(pod.name, "ephemeralcontainers", { action: "add the gateway", body, signal });
      return await this.connect(role, role, waiting);
    } finally {
      waiting.end();
    }
  }

  private async connect(container: string, role: PodRole, waiting: Waiting): Promise<GatewayClient> {
    const { pod, context, signal } = this.parts;
    const [{ command, input }, state] = await Promise.all([
      loadProgram(role),
      waitForContainer(pod, container, waiting),
    ]);
    if (state === "exited") throw startFailure("its container has exited");
    const program = await startExec(pod.cluster, { pod: pod.name, container, signal }, command);
    onAbort(signal, program.release);
    program.stdin.write(input);
    const gateway = new GatewayClient(program);
    const opening = gateway
      .call("ping", {})
      .then(() => gateway.call("open", { sandbox: context.id, expectsRules: false }));
    await raceAbort(opening, waiting.signal).catch(async (error: unknown) => {
      const end = gateway.signal.aborted ? await program.ended : undefined;
      if (end?.kind === "failed" && end.message.includes("executable file not found"))
        throw startFailure("it has no node");
      throw end?.kind === "exited" && end.exitCode === 1 ? startFailure(messageOf(error)) : error;
    });
    return gateway;
  }
}
