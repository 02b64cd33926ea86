import type { Agent } from "node:http";
import type { RequestOptions } from "node:https";
import type { KubeConfig } from "@kubernetes/client-node";
import { messageOf, PaddockError, withDeadline } from "@paddock/core/provider";

const REUSE_MS = 60_000;
const PLUGIN_DEADLINE_MS = 120_000;
export const KEEP_ALIVE_PROBE_MS = 15_000;
/** More requests than this wait for a connection. Watches and execs do not count. */
const MAX_REQUEST_CONNECTIONS = 32;

export interface Access {
  /** For requests, which share their connections. */
  pooled: RequestOptions;
  /** For a watch or an exec, which has a connection of its own. */
  single: RequestOptions;
}

/** The library would run a credential plug-in and open a connection for every request, so both are reused here. */
export class Credentials {
  private current: { access: Promise<Access>; expiresAtMs: number } | undefined;

  constructor(private readonly config: KubeConfig) {}

  get(): Promise<Access> {
    if (!this.current || this.current.expiresAtMs < performance.now()) {
      const access = this.read();
      this.current = { access, expiresAtMs: performance.now() + REUSE_MS };
      access.catch(() => this.forget());
    }
    return this.current.access;
  }

  forget(): void {
    this.current = undefined;
  }

  private async read(): Promise<Access> {
    const single: RequestOptions = { headers: {} };
    try {
      const late = (): Error => new Error("its plug-in did not answer");
      await withDeadline(this.config.applyToHTTPSOptions(single), PLUGIN_DEADLINE_MS, late);
    } catch (cause) {
      const user = JSON.stringify(this.config.getCurrentUser()?.name);
      // The parser's message would quote the plug-in's output, which may hold a token.
      const problem = cause instanceof SyntaxError ? "its plug-in did not print JSON" : messageOf(cause).trim();
      throw new PaddockError("auth", `The kubeconfig's user ${user} has no credentials: ${problem}`);
    }
    const pooled = { ...single };
    // A proxy's agent cannot be made again from these options.
    if (!this.config.getCurrentCluster()?.proxyUrl) {
      const AgentKind = (single.agent as Agent).constructor as typeof Agent;
      const settings = { keepAlive: true, keepAliveMsecs: KEEP_ALIVE_PROBE_MS, timeout: REUSE_MS };
      pooled.agent = new AgentKind({ ...settings, maxSockets: MAX_REQUEST_CONNECTIONS });
    }
    return { pooled, single };
  }
}
