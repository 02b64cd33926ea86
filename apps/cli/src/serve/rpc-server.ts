import { messageOf, parseStrict } from "@paddock/core/internal";
import { createJSONRPCSuccessResponse, JSONRPCServer } from "json-rpc-2.0";
import { printMessage } from "../output/print.js";
import type { Calls } from "./calls.js";
import { errorResponse, ProtocolError } from "./error-response.js";
import { episodeHandlers } from "./handlers/episodes.js";
import type { Context, Handler } from "./handlers/handlers.js";
import { hostHandlers } from "./handlers/host.js";
import { sandboxHandlers } from "./handlers/sandboxes.js";
import { sessionHandlers } from "./handlers/sessions.js";
import { streamHandlers } from "./handlers/streams.js";
import { METHODS, type MethodName } from "./protocol/methods.js";
import { CHUNK_BYTES, PROTOCOL_VERSION, type ServerEvent } from "./protocol/values.js";

/** They make nothing, so they need no id by which to release it. */
const NOTIFIABLE: readonly MethodName[] = ["release", "stream.end", "host.update"];

export function createRpcServer(version: string, calls: Calls, send: (event: ServerEvent) => void): JSONRPCServer {
  let isInitialized = false;
  const handlers: { [Name in MethodName]: Handler<Name> } = {
    initialize({ protocolVersion }) {
      isInitialized = protocolVersion === PROTOCOL_VERSION;
      if (isInitialized) return { protocolVersion, version, chunkBytes: CHUNK_BYTES };
      const versions = `The client speaks protocol ${protocolVersion}, and paddock ${version} speaks ${PROTOCOL_VERSION}`;
      throw new ProtocolError("protocol_mismatch", `${versions}. Install both from the same release`);
    },
    release({ id }, { call }) {
      if (id === call.id) throw new ProtocolError("protocol_error", "A request cannot release itself");
      return calls.release(id);
    },
    ...hostHandlers,
    ...streamHandlers,
    ...sessionHandlers,
    ...sandboxHandlers,
    ...episodeHandlers,
  };

  const server = new JSONRPCServer({ errorListener: () => {} });
  server.mapErrorToJSONRPCErrorResponse = errorResponse;
  let notificationCount = 0;
  for (const name of Object.keys(METHODS) as MethodName[]) {
    const handler = handlers[name] as (params: unknown, context: Context) => unknown;
    server.addMethodAdvanced(name, async ({ id, params = {} }) => {
      // The handler starts before the next line is read, so a request's streams exist for the one after it.
      const running = calls.run(id ?? `\0${notificationCount++}`, (call) => {
        if (!isInitialized && name !== "initialize") throw new ProtocolError("protocol_error", "Call initialize first");
        if (id === undefined && !NOTIFIABLE.includes(name)) throw new ProtocolError("protocol_error", "It needs an id");
        const notify: Context["notify"] = (event) => send({ id: call.id, ...event });
        return handler(parseStrict(METHODS[name].params, params, name), { call, calls, notify });
      });
      if (id !== undefined) return createJSONRPCSuccessResponse(id, (await running) ?? null);
      await running.catch((error: unknown) => printMessage(`paddock serve: ${name}: ${messageOf(error)}`));
      return null;
    });
  }
  return server;
}
