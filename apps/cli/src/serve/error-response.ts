import { isPaddockError } from "@paddock/core";
import { messageOf } from "@paddock/core/internal";
import { TaskError } from "@paddock/runner";
import { createJSONRPCErrorResponse, JSONRPCErrorCode, type JSONRPCErrorResponse, type JSONRPCID } from "json-rpc-2.0";
import { errorData } from "./protocol/values.js";

const SERVER_ERROR = -32_000;

/** A failure that only the protocol has. */
export class ProtocolError extends Error {
  constructor(
    readonly code: "cancelled" | "protocol_mismatch" | "protocol_error",
    message: string,
  ) {
    super(message);
  }
}

export function isAgentTimeout(error: unknown): boolean {
  return error instanceof DOMException && error.name === "TimeoutError";
}

function fieldsOf(error: unknown): object {
  if (isPaddockError(error) || error instanceof TaskError || error instanceof ProtocolError) return error;
  return { code: isAgentTimeout(error) ? "agent_timeout" : "internal" };
}

export function errorResponse(id: JSONRPCID, error: unknown): JSONRPCErrorResponse {
  const data = errorData.parse(fieldsOf(error));
  const numbers: Record<string, number> = {
    invalid_spec: JSONRPCErrorCode.InvalidParams,
    protocol_error: JSONRPCErrorCode.InvalidRequest,
    internal: JSONRPCErrorCode.InternalError,
  };
  return createJSONRPCErrorResponse(id, numbers[data.code] ?? SERVER_ERROR, messageOf(error), data);
}
