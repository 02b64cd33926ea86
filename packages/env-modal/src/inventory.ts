import { type Inventory, LABELS, type ProviderResource } from "@paddock/core/provider";
import type { ModalClient, Sandbox } from "modal";
import pMap from "p-map";
import type { modalOptions } from "./options.js";
import { connect } from "./service/client.js";
import { modalCall, unlessMissing } from "./service/errors.js";
import { findSandboxes, terminate } from "./service/sandboxes.js";
import { listSnapshots, removeSnapshot } from "./snapshots.js";

const PARALLEL_LOOK_UPS = 8;

/** One that has ended since it was listed has no labels, and so core leaves it out. */
async function describe(sandbox: Sandbox): Promise<ProviderResource> {
  const labels = (await modalCall("read a sandbox's tags", unlessMissing(sandbox.getTags()))) ?? {};
  return { kind: "sandbox", id: sandbox.sandboxId, name: labels[LABELS.session] ?? sandbox.sandboxId, labels };
}

async function listSandboxes(client: ModalClient, appName: string): Promise<ProviderResource[]> {
  const app = await modalCall(`find the app ${appName}`, unlessMissing(client.apps.fromName(appName)));
  const sandboxes = app ? await findSandboxes(client, app, { [LABELS.managed]: "true" }) : [];
  return pMap(sandboxes, describe, { concurrency: PARALLEL_LOOK_UPS });
}

export const inventory: Inventory<typeof modalOptions> = {
  async list(params) {
    const client = await connect(params);
    return (await Promise.all([listSandboxes(client, params.app_name), listSnapshots(client)])).flat();
  },
  async remove({ kind, id, name }, params) {
    const client = await connect(params);
    await (kind === "snapshot" ? removeSnapshot(client, id, name) : terminate(await client.sandboxes.fromId(id)));
    return true;
  },
};
