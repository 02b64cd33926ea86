import { devNull } from "node:os";
import type { Engine } from "@paddock/lab";
import { Containers, Faults } from "@paddock/stand-in-kit";
import { createServer, type Metadata } from "nice-grpc";
import { Account } from "./account.js";
import { docker } from "./docker.js";
import { Images } from "./images.js";
import { Mounts } from "./mounts.js";
import { routerCalls } from "./router.js";
import { Sandboxes } from "./sandboxes.js";
import { type Answer, addService } from "./service.js";
import { CONTROL_PLANE, newId, ROUTER } from "./wire.js";

export { SCARCE_GPU } from "./sandbox.js";

/** The SDK reads only the expiry of a token. */
function signedToken(): string {
  const claims = { exp: Math.floor(Date.now() / 1000) + 86_400, id: newId("jwt") };
  return ["none", Buffer.from(JSON.stringify(claims)).toString("base64url"), "none"].join(".");
}

/** Serves both of Modal's services on one plain port of loopback. */
export async function startStandIn(engine: Engine) {
  const [tokenId, tokenSecret, token] = [newId("ak"), newId("as"), signedToken()];
  const server = createServer({ "grpc.max_receive_message_length": 16 * 2 ** 20 });
  const faults = new Faults<Answer>();
  const account = new Account();
  const mounts = new Mounts();
  const images = new Images(engine, mounts);
  const containers = new Containers(engine);
  // The SDK insists on https here, and then dials it in plain text because the server is on loopback.
  const parts = { account, images, containers, routerAccess: () => ({ token, url: `https://127.0.0.1:${port}` }) };
  const sandboxes = new Sandboxes(parts);

  const calls = {
    AuthTokenGet: () => ({ token }),
    ...account.calls,
    ...mounts.calls,
    ...images.calls,
    ...sandboxes.calls,
  };
  const hasLogin = (metadata: Metadata): boolean =>
    metadata.get("x-modal-token-id") === tokenId && metadata.get("x-modal-token-secret") === tokenSecret;
  const hasToken = (metadata: Metadata): boolean => metadata.get("authorization") === `Bearer ${token}`;
  addService(server, { definition: CONTROL_PLANE, calls, admits: hasLogin }, faults);
  addService(server, { definition: ROUTER, calls: routerCalls(sandboxes, parts), admits: hasToken }, faults);
  const port: number = await server.listen("127.0.0.1:0");

  return {
    env: {
      MODAL_SERVER_URL: `http://127.0.0.1:${port}`,
      MODAL_TOKEN_ID: tokenId,
      MODAL_TOKEN_SECRET: tokenSecret,
      MODAL_CONFIG_PATH: devNull,
    },
    faults,
    account,
    images,
    sandboxes,
    async close(): Promise<void> {
      server.forceShutdown();
      mounts.close();
      await sandboxes.close();
      await containers.close();
      await images.close();
      if (account.volumes.size > 0) await docker(engine, "volume", "rm", "--force", ...account.volumes.values());
    },
  };
}
