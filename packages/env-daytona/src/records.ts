import type { Sandbox, Snapshot } from "@daytonaio/sdk";
import { removeAndConfirm } from "@paddock/core/provider";
import type { Client } from "./client.js";
import { unlessMissing } from "./errors.js";

export async function findSandbox(client: Client, idOrName: string): Promise<Sandbox | undefined> {
  const sandbox = await unlessMissing(client.call("look a sandbox up", () => client.sdk.get(idOrName)));
  return sandbox?.state === "destroyed" ? undefined : sandbox;
}

/** A delete only starts the removal, and gets a 409 while the sandbox is changing state, so it is asked again. */
export function removeSandbox(client: Client, sandbox: Sandbox, limitMs?: number): Promise<void> {
  return removeAndConfirm({
    limitMs,
    request: () => unlessMissing(client.call("delete the sandbox", () => sandbox.delete())),
    isGone: async () => !(await findSandbox(client, sandbox.id)),
  });
}

export function findSnapshot(client: Client, idOrName: string): Promise<Snapshot | undefined> {
  return unlessMissing(client.call("look a snapshot up", () => client.sdk.snapshot.get(idOrName)));
}

export function removeSnapshot(client: Client, idOrName: string): Promise<void> {
  const { snapshot } = client.sdk;
  return removeAndConfirm({
    request: () => unlessMissing(client.call("delete the snapshot", () => snapshot.delete(idOrName))),
    isGone: async () => !(await findSnapshot(client, idOrName)),
  });
}
