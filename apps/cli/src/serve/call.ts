import { PassThrough, type Writable } from "node:stream";
import type { EnvironmentSession, InputData, ProcessHandle, Snapshot } from "@paddock/core";
import type { Episode } from "@paddock/runner";
import { ProtocolError } from "./error-response.js";
import { base64Of, type Outlet, outletOf } from "./outlets.js";
import { type CallId, CHUNK_BYTES, type Input, type Output } from "./protocol/values.js";

/** What later requests can name by this one's id. */
export interface Made {
  session?: EnvironmentSession;
  episode?: Episode;
  process?: ProcessHandle;
  snapshot?: Snapshot;
}

/** One request, and all that it made. The client knows its id before the answer, so a cancel can never miss. */
export class Call {
  readonly outlets = new Map<string, Outlet>();
  input: Writable | undefined;
  made: Made = {};
  /** The session or episode with which this ends. */
  parent: Call | undefined;
  readonly children = new Set<Call>();
  /** Resolves when the request has its answer. */
  settled: Promise<unknown> = Promise.resolve();
  #dispose: (() => PromiseLike<unknown>) | undefined;
  #releasing: Promise<void> | undefined;
  readonly #controller = new AbortController();

  constructor(readonly id: CallId) {}

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** Whether the client has to release it after the answer. */
  get isHeld(): boolean {
    return this.#dispose !== undefined || this.outlets.size > 0;
  }

  hold(made: Made, dispose: () => PromiseLike<unknown>, parent?: Call): void {
    this.made = made;
    this.#dispose = dispose;
    this.parent = parent;
    parent?.children.add(this);
  }

  receive(data: Input): InputData {
    if ("base64" in data) return Buffer.from(data.base64, "base64");
    const stream = new PassThrough();
    this.input = stream;
    return stream;
  }

  send(name: string, bytes: Uint8Array): Output {
    if (bytes.length <= CHUNK_BYTES) return { base64: base64Of(bytes) };
    this.outlets.set(name, outletOf([bytes]));
    return { stream: name };
  }

  abort(): void {
    this.#controller.abort(new ProtocolError("cancelled", "The call was cancelled"));
  }

  release(): Promise<void> {
    this.#releasing ??= (async () => {
      this.abort();
      await this.settled;
      this.parent?.children.delete(this);
      await this.#dispose?.();
    })();
    return this.#releasing;
  }
}
