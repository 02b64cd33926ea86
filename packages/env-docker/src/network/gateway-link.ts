import { PaddockError, raceAbort } from "@paddock/core/provider";
import type Docker from "dockerode";
import { type Engine, engineCall } from "../engine/index.js";
import { acquireGateway, type GatewayRequest } from "./gateway.js";
import type { GatewayClient } from "./gateway-client.js";
import type { Lease } from "./leases.js";

export interface Link {
  gateway: GatewayClient;
  container: Docker.ContainerInspectInfo;
}

/** One sandbox's hold on the gateway, taken when it is first needed. */
export class GatewayLink {
  private readonly leases: Lease<GatewayClient>[] = [];
  private readonly ending = new AbortController();
  private unused: Lease<GatewayClient> | undefined;
  private link: Promise<Link> | undefined;
  private holder: GatewayClient | undefined;

  constructor(
    private readonly engine: Engine,
    private readonly sandbox: string,
    private readonly request: GatewayRequest,
  ) {}

  /** Lets the gateway start while the sandbox does. */
  prefetch(): Lease<GatewayClient> {
    this.ending.signal.throwIfAborted();
    if (!this.unused) {
      this.unused = acquireGateway(this.engine, this.request);
      this.leases.push(this.unused);
    }
    return this.unused;
  }

  /** The gateway, once it holds the sandbox's namespace. After a failure or its death, the next call gets another. */
  connect(container: Docker.Container): Promise<Link> {
    if (this.holder?.signal.aborted) [this.link, this.holder] = [undefined, undefined];
    this.link ??= this.open(container).catch((error: unknown) => {
      this.link = undefined;
      throw error;
    });
    return this.link;
  }

  private async open(container: Docker.Container): Promise<Link> {
    const { ready } = this.prefetch();
    this.unused = undefined;
    const gateway = await raceAbort(ready, this.ending.signal);
    const inspect = (): Promise<Docker.ContainerInspectInfo> => engineCall("look at the sandbox", container.inspect());
    const { Pid: pid } = (await inspect()).State;
    this.ending.signal.throwIfAborted();
    this.holder = gateway;
    if (pid > 0) await gateway.call("open", { sandbox: this.sandbox, pid });
    // Had the sandbox ended in between, its pid could be another process's, and the rules would land on the host.
    const confirmed = await inspect();
    if (!confirmed.State.Running || confirmed.State.Pid !== pid) {
      throw new PaddockError("session_lost", "Its container has stopped");
    }
    return { gateway, container: confirmed };
  }

  async release(): Promise<void> {
    this.ending.abort(new PaddockError("session_closed", "The session is closed"));
    // It takes no wait: calls arrive in order, and a gateway that cannot answer holds nothing that matters.
    this.holder?.call("close", { sandbox: this.sandbox }).catch(() => {});
    this.holder = undefined;
    for (const lease of this.leases) await lease.release();
  }
}
