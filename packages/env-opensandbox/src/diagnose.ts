import { type Diagnosis, isPaddockError, LABELS, messageOf } from "@paddock/core/provider";
import { DOMAIN_VARIABLE, KEY_VARIABLE, resolveConnection } from "./connection.js";
import type { Params } from "./options.js";
import { Server } from "./server.js";

const PATIENCE_SECONDS = 10;
const PRIVATE_URL = /^(?:https:|http:\/\/(?:localhost|127\.[\d.]+|\[::1\])(?:[:/]|$))/;

async function examine(params: Params): Promise<Diagnosis[]> {
  const request_timeout_seconds = Math.min(params.request_timeout_seconds, PATIENCE_SECONDS);
  const connection = resolveConnection({ ...params, request_timeout_seconds });
  const { serverUrl, apiKey, keySource } = connection;
  const sandboxes = await new Server(connection).list({ [LABELS.managed]: "true" });
  const findings: Diagnosis[] = [
    { subject: "server", status: "ok", detail: `${serverUrl}, with ${sandboxes.length} of Paddock's sandboxes` },
    { subject: "credentials", status: "ok", detail: apiKey ? `From ${keySource}` : "The server asks for none" },
  ];
  if (PRIVATE_URL.test(serverUrl)) return findings;
  const detail = "The key, commands and files cross the network as plain HTTP";
  return [
    ...findings,
    { subject: "encryption", status: "missing", detail, remedy: `Give ${DOMAIN_VARIABLE} an https:// address` },
  ];
}

export function diagnose(params: Params): Promise<Diagnosis[]> {
  return examine(params).catch((error: unknown) => [
    {
      subject: isPaddockError(error, "auth") ? "credentials" : "server",
      status: "failed",
      detail: messageOf(error),
      remedy: `Set ${DOMAIN_VARIABLE} to a running server, and ${KEY_VARIABLE} to its key`,
    },
  ]);
}
