import { conformanceChecks } from "@paddock/core/conformance";
import { KIT_NETWORK } from "@paddock/lab";
import { afterAll, describe, test } from "vitest";
import kubernetes from "../src/index.js";
import { cluster, createNamespace, engine } from "./support/cluster.js";

/** The lab has no GPU, and a busy machine too little CPU to see a limit bite. */
const MAY_BE_UNVERIFIED = /GPUs|CPU limit/;

const space = cluster && (await createNamespace());
afterAll(() => space?.[Symbol.asyncDispose]());
Object.assign(process.env, engine?.env);

describe.skipIf(!cluster)("the conformance kit", () => {
  const params = {
    ...space?.params,
    registry: "registry.test/paddock/kit",
    image: engine?.images.debian,
    setup: { workdir: "/work" },
  };
  const sizes = { bulkMb: 64, parallelCommands: 20, parallelSessions: 4, storageMb: 16 };
  for (const check of conformanceChecks({ provider: kubernetes, params, network: KIT_NETWORK, sizes })) {
    test.concurrent(`${check.group}: ${check.name}`, { timeout: 0 }, async ({ expect, skip }) => {
      const { status, detail } = await check.run();
      if (status === "unverified" && MAY_BE_UNVERIFIED.test(check.name)) skip(detail);
      expect(status, detail).toBe("passed");
    });
  }
});
