import { conformanceChecks } from "@paddock/core/conformance";
import { afterAll, beforeAll, describe, test } from "vitest";
import docker from "../src/index.js";
import { engine, open } from "./support/engine.js";

const network = engine?.lab && {
  allowed: "http://allowed.test/",
  denied: "http://denied.test/",
  subdomain: "http://below.allowed.test/",
  ipv4: "http://203.0.113.30/",
  ipv6: "http://[2001:db8::30]/",
  deniedIpv6: "http://[2001:db8::20]/",
  stream: "http://allowed.test/endless?intervalMs=100",
};

// What depends on the engine alone is checked once, on busybox.
const runs = {
  busybox: { params: { image: engine?.images.busybox }, network },
  "debian, as a user": { params: { image: engine?.images.debian, user: "tester", workspace: "/work" } },
};

describe.skipIf(!engine).for(Object.keys(runs))("the conformance kit on %s", (name) => {
  // Sessions that overlap share one network and one gateway, which are otherwise made anew for each.
  let anchor;
  beforeAll(async () => {
    anchor = await open();
  });
  afterAll(() => anchor?.close());

  for (const check of conformanceChecks({ provider: docker, sizes: { bulkMb: 64 }, ...runs[name] })) {
    test.concurrent(`${check.group}: ${check.name}`, async ({ expect }) => {
      expect(await check.run()).toMatchObject({ status: "passed" });
    });
  }
});
