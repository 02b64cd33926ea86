import { PaddockError } from "@paddock/core";
import { Call, type Made } from "./call.js";
import { ProtocolError } from "./error-response.js";
import type { CallId } from "./protocol/values.js";

/** The requests that are running, or that hold something for the client. */
export class Calls {
  readonly #calls = new Map<CallId, Call>();

  get ids(): CallId[] {
    return [...this.#calls.keys()];
  }

  run<Result>(id: CallId, work: (call: Call) => Result | Promise<Result>): Promise<Result> {
    if (this.#calls.has(id)) throw new ProtocolError("protocol_error", `The id ${id} is still in use`);
    const call = new Call(id);
    this.#calls.set(id, call);
    const result = new Promise<Result>((resolve) => resolve(work(call))).finally(() => {
      if (!call.made.process) call.input?.destroy();
      if (!call.isHeld) this.#calls.delete(id);
    });
    call.settled = Promise.allSettled([result]);
    return result;
  }

  find(id: CallId): Call | undefined {
    return this.#calls.get(id);
  }

  get(id: CallId): Call {
    const call = this.#calls.get(id);
    if (!call) throw new PaddockError("session_closed", "The session, episode or process is closed");
    return call;
  }

  made<Kind extends keyof Made>(id: CallId, kind: Kind): NonNullable<Made[Kind]> {
    const made = this.get(id).made[kind];
    if (!made) throw new ProtocolError("protocol_error", `The request ${id} has made no ${kind}`);
    return made;
  }

  async release(id: CallId): Promise<void> {
    const call = this.#calls.get(id);
    if (!call) return;
    try {
      await call.release();
    } finally {
      // What the children hold has ended with their sandbox.
      for (const ended of [call, ...call.children]) {
        ended.input?.destroy();
        this.#calls.delete(ended.id);
      }
    }
  }
}
