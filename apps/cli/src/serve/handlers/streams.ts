import { isPaddockError } from "@paddock/core";
import { raceAbort } from "@paddock/core/provider";
import { ProtocolError } from "../error-response.js";
import type { Handlers } from "./handlers.js";

export const streamHandlers: Handlers<"stream"> = {
  async "stream.read"({ id, stream }, { call, calls }) {
    const outlet = calls.get(id).outlets.get(stream);
    if (!outlet) throw new ProtocolError("protocol_error", `The request ${id} has no stream named ${stream}`);
    return (await raceAbort(outlet.next(), call.signal)).value ?? null;
  },
  "stream.write"({ id, base64 }, { call, calls }) {
    const input = calls.find(id)?.input;
    if (!input?.writable) return false;
    const written = new Promise<boolean>((resolve, reject) => {
      // A write that waits for room gets no callback if the stream is destroyed.
      const onClose = (): void => resolve(false);
      input.once("close", onClose).write(Buffer.from(base64, "base64"), (error) => {
        input.off("close", onClose);
        if (isPaddockError(error)) reject(error);
        else resolve(!error);
      });
    });
    return raceAbort(written, call.signal);
  },
  "stream.end"({ id }, { calls }) {
    const input = calls.find(id)?.input;
    if (input?.writable) input.end();
  },
};
