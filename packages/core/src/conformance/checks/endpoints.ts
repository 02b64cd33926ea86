import assert from "node:assert/strict";
import type { Checks } from "../check.js";
import { fetchId, serveId } from "../http-server.js";
import { refusedCall } from "../observe.js";

export const endpointChecks: Checks = {
  async "reaches a server in the sandbox"(kit) {
    const session = await kit.open();
    if (!kit.capabilities.endpoints) return refusedCall(session.endpoint(kit.sizes.endpointPort), "endpoint()");
    const endpoint = await serveId(kit, session);
    assert.equal(await fetchId(endpoint), session.id);
    await session.close();
    const [after] = await Promise.allSettled([fetchId(endpoint)]);
    assert.ok(after.status === "rejected" || after.value !== session.id, "the server still answers after close");
    return "a GET through the endpoint returned the session's id, and no longer did after close";
  },
};
