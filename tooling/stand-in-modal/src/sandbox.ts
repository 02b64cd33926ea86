import type { NetworkPolicyInput } from "@paddock/core";
import type { Container, Containers } from "@paddock/stand-in-kit";
import { ServerError, Status } from "nice-grpc";
import type { Exec } from "./exec.js";
import type { Image } from "./images.js";
import { NETWORK, type Network, RESULT, type Result, type SandboxOrder } from "./wire.js";

/** A GPU of this model is never free. */
export const SCARCE_GPU = "SCARCE";

/** Docker's allowlist is not Modal's: it passes any port of a name, and answers no other name's look-up. */
function policyOf({ kind, cidrs, domains }: Network): NetworkPolicyInput {
  if (kind === NETWORK.blocked) return "no-network";
  if (kind === NETWORK.open || (cidrs.includes("0.0.0.0/0") && domains.includes("*"))) return "public";
  const names = domains.flatMap((name) => [name, name.replace(/^\*\./, "")]);
  return { network_mode: "allowlist", allowed_hosts: [...cidrs, ...names] };
}

/** One container, which ends with its main process, its lifetime or its idle time. Only calls count as activity. */
export class Sandbox {
  readonly execs = new Map<string, Promise<Exec>>();
  /** Undefined for one that waits for its GPU. */
  readonly opening: Promise<Container> | undefined;
  /** Set when the container is gone. */
  result: Result | undefined;
  private ending: Promise<void> | undefined;
  private readonly lifetime: NodeJS.Timeout;
  private idleTime: NodeJS.Timeout | undefined;

  constructor(
    readonly id: string,
    readonly order: SandboxOrder,
    readonly image: Image,
    readonly createdAt: number,
    { containers, env }: { containers: Containers; env: Record<string, string> },
  ) {
    const { lifetimeSeconds, resources } = order.definition;
    this.lifetime = setTimeout(() => this.end({ status: RESULT.timeout }), lifetimeSeconds * 1000);
    if (resources.gpu.model !== SCARCE_GPU) this.opening = this.open(containers, env);
    this.opening?.catch(({ message }) => this.end({ status: RESULT.failure, exception: message, exitCode: 1 }));
  }

  get tags(): Record<string, string> {
    return Object.fromEntries(this.order.tags.map(({ name, value }) => [name, value]));
  }

  private async open(containers: Containers, env: Record<string, string>): Promise<Container> {
    const { command, resources, volumes, network, idleSeconds } = this.order.definition;
    const container = await containers.open({
      setup: this.image.setup,
      user: "0",
      env_variables: env,
      resources: { cpu: resources.maxMilliCpu / 1000 || undefined, memory_mb: resources.maxMemoryMb || undefined },
      pin_cpus: false,
      mounts: volumes.map(({ id, path, readOnly }) => ({
        type: "volume",
        source: id,
        target: path,
        read_only: readOnly,
      })),
      network_policy: policyOf(network),
      // So that the container is made ready for a switch.
      ...(network.kind === NETWORK.lists && { run_network_policy: "public" }),
    });
    if (idleSeconds && !this.ending)
      this.idleTime = setTimeout(() => this.end({ status: RESULT.idle }), idleSeconds * 1000);
    const argv = [...this.image.entrypoint, ...(command.length > 0 ? command : this.image.command)];
    container
      .exec(argv.length > 0 ? argv : ["sleep", "172800"], { maxOutputBytes: 0 })
      .then(({ exitCode }) => ({ status: exitCode === 0 ? RESULT.success : RESULT.failure, exitCode: exitCode ?? 137 }))
      .catch(() => ({ status: RESULT.terminated }))
      .then((result) => this.end(result));
    return container;
  }

  async use<T>(work: (container: Container) => Promise<T>): Promise<T> {
    try {
      if (!this.opening || this.ending) throw new Error("it is not running");
      this.idleTime?.refresh();
      return await work(await this.opening);
    } catch (error) {
      if (!this.ending) throw error;
      await this.ending;
      throw new ServerError(Status.FAILED_PRECONDITION, "The task has already finished");
    }
  }

  switchNetwork(next: Network): Promise<void> {
    const { kind, domains } = this.order.definition.network;
    if (kind !== NETWORK.lists || (domains.length === 0 && next.domains.length > 0)) {
      throw new ServerError(Status.FAILED_PRECONDITION, "The sandbox was not created with such an allowlist");
    }
    return this.use((container) => container.setNetworkPolicy(policyOf(next)));
  }

  end(result: Result): Promise<void> {
    clearTimeout(this.lifetime);
    clearTimeout(this.idleTime);
    this.ending ??= (async () => {
      // A container that failed to open is the reason for this end, and its result says why.
      await (await this.opening?.catch(() => undefined))?.close();
      this.execs.clear();
      this.result = result;
    })();
    return this.ending;
  }
}
