import { once } from "node:events";
import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import { text } from "node:stream/consumers";
import type { KubeConfig } from "@kubernetes/client-node";
import { createTrace, isPaddockError, retryWithBackoff } from "@paddock/core/provider";
import WebSocket from "ws";
import { Credentials, KEEP_ALIVE_PROBE_MS } from "./credentials.js";
import { readRefusal, refusalOf, toApiError } from "./errors.js";

const ANSWER_DEADLINE_MS = 70_000;
/** Long enough for an API server to restart. */
const RETRY_LIMIT_MS = 60_000;
const USER_AGENT = "paddock";

const trace = createTrace("kubernetes");

export interface ApiCall {
  /** Completes "Kubernetes could not …". */
  action: string;
  path: string;
  query?: Record<string, string | readonly string[] | undefined>;
  method?: "GET" | "POST" | "PATCH" | "DELETE";
  body?: object;
  /** Ends the waiting between tries. A try that is under way goes on, since it may need undoing. */
  signal?: AbortSignal | undefined;
  retryLimitMs?: number;
  /** By default, every failure that may pass is retried. */
  mayRetry?(error: unknown): boolean;
}

/** The API server. Every call must be safe to repeat, because throttled and broken ones are retried. */
export class Api {
  readonly server: string;
  /** False until a call has succeeded. */
  hasAnswered = false;
  private readonly credentials: Credentials;
  private lastOutageMs = Number.NEGATIVE_INFINITY;

  constructor(config: KubeConfig) {
    this.server = (config.getCurrentCluster()?.server ?? "").replace(/\/$/, "");
    this.credentials = new Credentials(config);
  }

  async request<T>(call: ApiCall): Promise<T> {
    return JSON.parse(await this.requestText(call));
  }

  requestText(call: ApiCall): Promise<string> {
    return this.retry(call, async () => text(await this.send(call, "pooled")));
  }

  /** For a response with no end, which the caller destroys. */
  stream(call: ApiCall): Promise<IncomingMessage> {
    return this.retry(call, () => this.send(call, "single"));
  }

  /** The socket is paused, so that no message is missed. */
  openSocket(call: ApiCall, protocol: string): Promise<WebSocket> {
    return this.retry(call, async () => {
      const { single } = await this.credentials.get();
      const socket = new WebSocket(this.urlOf(call), protocol, {
        ...(single as WebSocket.ClientOptions),
        headers: { ...(single.headers as Record<string, string>), "user-agent": USER_AGENT },
        perMessageDeflate: false,
        handshakeTimeout: ANSWER_DEADLINE_MS,
      });
      await new Promise<void>((resolve, reject) => {
        socket.on("error", reject).once("open", () => resolve(socket.pause()));
        socket.once("upgrade", (response) => response.socket.setKeepAlive(true, KEEP_ALIVE_PROBE_MS));
        socket.once("unexpected-response", (_, response) => {
          readRefusal(response)
            .then(reject, reject)
            .finally(() => socket.terminate());
        });
      });
      return socket;
    });
  }

  private urlOf({ path, query = {} }: ApiCall): URL {
    const url = new URL(this.server + path);
    for (const [name, values = []] of Object.entries(query)) {
      for (const value of [values].flat()) url.searchParams.append(name, value);
    }
    return url;
  }

  private async send(call: ApiCall, connection: "pooled" | "single"): Promise<IncomingMessage> {
    const { method = "GET" } = call;
    const options = (await this.credentials.get())[connection];
    const url = this.urlOf(call);
    const body = call.body && JSON.stringify(call.body);
    const headers = {
      ...options.headers,
      "user-agent": USER_AGENT,
      ...(body && { "content-type": `application/${method === "PATCH" ? "strategic-merge-patch+json" : "json"}` }),
    };
    const request = (url.protocol === "http:" ? httpRequest : httpsRequest)(url, { ...options, method, headers });
    // An error after the headers also ends the response, which reports it.
    request.on("error", () => {});
    request.setTimeout(ANSWER_DEADLINE_MS, () => request.destroy(new Error("it did not answer in time")));
    const [response] = (await once(request.end(body), "response")) as [IncomingMessage];
    if ((response.statusCode ?? 0) >= 300) throw await readRefusal(response);
    if (connection === "single") response.socket.setTimeout(0).setKeepAlive(true, KEEP_ALIVE_PROBE_MS);
    return response;
  }

  private retry<T>(call: ApiCall, send: () => Promise<T>): Promise<T> {
    const { action, path, method = "GET", signal, retryLimitMs = RETRY_LIMIT_MS, mayRetry = () => true } = call;
    let unauthorizedCount = 0;
    const attempt = async (): Promise<T> => {
      try {
        const result = await trace.call(() => `${method} ${path}`, send);
        this.hasAnswered = true;
        return result;
      } catch (cause) {
        throw toApiError(cause, action, this.server);
      }
    };
    const waitMsFor = (error: unknown): number | undefined => {
      const { status, retryAfterMs = 0 } = refusalOf(error) ?? {};
      if (!isPaddockError(error) || !mayRetry(error)) return undefined;
      if (error.code === "provider_unavailable") {
        this.lastOutageMs = performance.now();
        // A server that has never answered is more likely misconfigured than restarting.
        return this.hasAnswered ? 0 : undefined;
      }
      if (status === 401) this.credentials.forget();
      if (status === 401 && ++unauthorizedCount === 1) return 0;
      // A server that has just started refuses everyone until it has loaded its roles.
      if (error.code === "auth") return performance.now() - this.lastOutageMs < RETRY_LIMIT_MS / 2 ? 0 : undefined;
      return error.retryable ? retryAfterMs : undefined;
    };
    return retryWithBackoff(attempt, { waitMsFor, limitMs: retryLimitMs, signal });
  }
}
