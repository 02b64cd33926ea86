import { expect, it } from "vitest";
import { openSession, resolveSpec } from "../src/index.js";
import { localProvider } from "./local-provider.js";

const { provider, record } = localProvider({
  capabilities: { images: true, dockerfiles: true, resources: ["cpu", "gpu"], networkModes: ["public", "no-network"] },
});
const FRESH = { evaluation_environment_mode: "fresh" };

it.each([
  [FRESH, "unsupported"],
  [{ evaluation_setup: { image: "judge" } }, "invalid_spec"],
  [{ evaluation_baseline_network_policy: "no-network" }, "invalid_spec"],
  [{ evaluation_environment_env_variables: { A: "1" } }, "invalid_spec"],
])("a single session refuses %j by name", async (params, code) => {
  const message = expect.stringContaining(Object.keys(params)[0]);
  await expect(openSession(provider, params)).rejects.toMatchObject({ code, message });
  expect(record.contexts).toEqual([]);
});

it("takes the empty values that AgentCompass prints", () => {
  const params = { evaluation_setup: { image: null }, evaluation_environment_env_variables: {} };
  expect(resolveSpec(provider, [{ name: "user", params }]).provenance).not.toHaveProperty(["evaluation_setup.image"]);
});

it("gives each sandbox its own keys, which need no change on a live one", async () => {
  const own = {
    evaluation_setup: { image: "judge" },
    evaluation_resources: { cpu: 4 },
    evaluation_baseline_network_policy: "no-network",
  };
  const common = {
    setup: { dockerfile: "D", build_timeout_seconds: 9 },
    resources: { cpu: 1 },
    run_resources: { gpu: 1 },
  };
  const layers = [
    { name: "config", params: { ...FRESH, ...own } },
    { name: "flag", params: common },
  ];
  const agent = resolveSpec(provider, layers, { role: "agent" });
  expect(agent.params.setup.dockerfile).toBe("D");
  expect(agent.phases.run).toMatchObject({ resources: { cpu: 1, gpu: 1 }, network: { network_mode: "public" } });
  const verifier = resolveSpec(provider, layers, { role: "verifier" });
  expect(verifier.params.setup).toEqual({ image: "judge", build_timeout_seconds: 9, image_startup: "none" });
  expect(verifier.phases.verify.resources).toEqual({ cpu: 4 });
  expect(verifier.phases.verify.network.network_mode).toBe("no-network");
  expect(verifier.provenance["setup.image"]).toBe("evaluation_setup of config");

  await expect(openSession(provider, resolveSpec(provider, layers))).rejects.toMatchObject({ code: "unsupported" });
  const tooMuch = { name: "more", params: { evaluation_resources: { memory_mb: 1 } } };
  expect(() => resolveSpec(provider, [...layers, tooMuch])).toThrow(/memory_mb.*evaluation_resources of more/);
});
