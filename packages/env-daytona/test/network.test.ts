import { describe, expect, it, vi } from "vitest";
import { engine, failure, PATIENT, startService } from "./support.js";

const UPDATE = "POST /sandbox/:id/network-settings";
const allow = (...hosts) => ({ network_mode: "allowlist", allowed_hosts: hosts });

describe.skipIf(!engine).concurrent("network policies", () => {
  it("sends all three fields at every switch, and block-all for an empty list", async () => {
    await using service = await startService();
    const session = await service.open();
    for (const policy of [allow("allowed.test"), allow("203.0.113.10"), "allowlist", "public"]) {
      await session.setNetworkPolicy(policy);
    }
    expect(service.faults.calls(UPDATE).map(({ body }) => body)).toEqual([
      { networkBlockAll: false, networkAllowList: "", domainAllowList: "allowed.test" },
      { networkBlockAll: false, networkAllowList: "203.0.113.10/32", domainAllowList: "" },
      { networkBlockAll: true, networkAllowList: "", domainAllowList: "" },
      { networkBlockAll: false, networkAllowList: "", domainAllowList: "" },
    ]);
  });

  it.each([
    ["refuses it at the create", { refusesPolicies: "create" }, { network_policy: allow("allowed.test") }],
    ["takes it at the create, but refuses updates", { refusesPolicies: "update" }, { network_policy: "no-network" }],
    ["would refuse a later phase's", { refusesPolicies: "update" }, { run_network_policy: "no-network" }],
    ["drops a field", { unknownFields: ["domainAllowList"] }, { network_policy: allow("allowed.test") }],
    [
      "finds a later list too long",
      {},
      { run_network_policy: allow(..."abcdefghijk".split("").map((n) => `${n}.test`)) },
    ],
  ])("runs nothing where the service %s", async (_, behaviour, params) => {
    await using service = await startService(behaviour);
    await expect(service.open(params)).rejects.toMatchObject(failure("unsupported", "network policy is unsupported"));
    expect([service.creates().length, service.faults.calls(/toolbox/)]).toEqual([1, []]);
    await vi.waitUntil(() => service.liveCount() === 0, PATIENT);
  });

  it("serves such an account under public, and ends the session at a switch", async () => {
    await using service = await startService({ refusesPolicies: "create" });
    const session = await service.open();
    await expect(session.setNetworkPolicy("no-network")).rejects.toMatchObject(failure("phase_failed", "Tier 3"));
    await expect(session.exec("true")).rejects.toMatchObject(failure("phase_failed"));
  });
});
