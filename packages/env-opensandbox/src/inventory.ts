import { type Inventory, LABELS } from "@paddock/core/provider";
import { resolveConnection } from "./connection.js";
import type { Options } from "./options.js";
import { Server } from "./server.js";

export const inventory: Inventory<Options> = {
  async list(params) {
    const sandboxes = await new Server(resolveConnection(params)).list({ [LABELS.managed]: "true" });
    return sandboxes.map(({ id, metadata = {} }) => ({
      kind: "sandbox",
      id,
      name: metadata[LABELS.session] ?? id,
      labels: metadata,
    }));
  },

  async remove({ id }, params) {
    await new Server(resolveConnection(params)).remove(id);
    return true;
  },
};
