import { type Inventory, LABELS, removeAndConfirm } from "@paddock/core/provider";
import { connectCluster } from "./api/cluster.js";
import type { options } from "./options.js";

export const inventory: Inventory<typeof options> = {
  async list(params) {
    const { pods } = await connectCluster(params);
    const { items } = await pods.list(`${LABELS.managed}=true`);
    return items.map(({ metadata: { name = "", labels = {} } = {} }) => ({ kind: "pod", id: name, name, labels }));
  },

  async remove({ id }, params) {
    const { pods } = await connectCluster(params);
    await removeAndConfirm({ request: () => pods.delete(id), isGone: async () => !(await pods.get(id)) });
    return true;
  },
};
