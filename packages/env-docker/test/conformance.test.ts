import { conformanceChecks } from "@paddock/core/conformance";
import { KIT_NETWORK } from "@paddock/lab";
import { describe, test } from "vitest";
import docker from "../src/index.js";
import { engine, isPodman } from "./support/engine.js";

const network = engine?.lab && KIT_NETWORK;

/** The lab has no quotas or GPU, and a busy machine too little CPU to see a limit bite. */
const MAY_BE_UNVERIFIED = /storage limit|GPUs|CPU limit/;

/** docs/docker.md lists these. */
const FAILS_ON_PODMAN = /^snapshots|at a phase change|feeds stdin/;

// What does not depend on the image or the user is checked once.
const runs = {
  "debian, as a user": {
    params: { image: engine?.images.debian, user: "tester", workspace: "/work" },
    network,
  },
  // A public sandbox has IPv6 only with the gateway's rules.
  "debian, with IPv6": { params: { image: engine?.images.debian, network_events: true }, network, filter: "IPv6" },
  busybox: {
    params: { image: engine?.images.busybox },
    filter: "commands:|processes:|files:|endpoint carries|endpoint streams",
  },
};

describe.skipIf(!engine).each(Object.keys(runs))("the conformance kit on %s", (name) => {
  const checks = conformanceChecks({ provider: docker, sizes: { bulkMb: 64 }, ...runs[name] });
  for (const check of checks.filter((one) => one.name.includes("IPv6") === name.includes("IPv6"))) {
    test.concurrent(`${check.group}: ${check.name}`, { timeout: 0 }, async ({ expect, skip }) => {
      skip(isPodman && FAILS_ON_PODMAN.test(`${check.group}: ${check.name}`), "not on Podman");
      const { status, detail } = await check.run();
      if (status === "unverified" && (!network || MAY_BE_UNVERIFIED.test(check.name))) skip(detail);
      expect(status, detail).toBe("passed");
    });
  }
});
