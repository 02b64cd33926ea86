import { describe, expect, it, vi } from "vitest";
import { defineProvider } from "../src/contract/provider.js";
import { PaddockError } from "../src/errors.js";
import { CommandHost } from "../src/session/command-host.js";
import { Lifecycle } from "../src/session/lifecycle.js";
import { ServiceGroup } from "../src/session/service-group.js";
import { resolveSpec } from "../src/spec/resolve-spec.js";

const definition = { id: "fake", description: "", options: {}, create: () => Promise.reject(new Error("not opened")) };
const provider = defineProvider({ ...definition, capabilities: { services: true, images: true } });
const layerOf = (services: unknown, name = "params") => ({ name, params: { setup: { services } } });
const db = { image: "db" };

describe("the params of services", () => {
  it("are refused by a provider without the capability, unless they are empty", () => {
    const plain = defineProvider({ ...definition, capabilities: {} });
    const refusal = expect.objectContaining({ code: "unsupported", path: ["setup", "services"] });
    expect(() => resolveSpec(plain, [layerOf({ db })])).toThrow(refusal);
    expect(resolveSpec(plain, [layerOf({})]).params.setup.services).toEqual({});
  });

  it("keep empty maps, and are replaced as a whole by a higher layer", () => {
    const upper = { "web.1": { ...db, networks: { front: {} } }, main: {} };
    expect(resolveSpec(provider, [layerOf({ db }), layerOf(upper, "upper")]).params.setup.services).toEqual(upper);
  });

  it("can be dropped for a fresh verifier", () => {
    const params = { evaluation_environment_mode: "fresh", evaluation_setup: { services: {} } };
    const layers = [layerOf({ db }), { name: "verifier", params }];
    expect(resolveSpec(provider, layers, { role: "agent" }).params.setup.services).toEqual({ db });
    expect(resolveSpec(provider, layers, { role: "verifier" }).params.setup.services).toEqual({});
  });

  it("hide a user's secrets, and not a task's own passwords", () => {
    const layer = layerOf({ db: { ...db, env: { DB_PASSWORD: "postgres" } } });
    expect(JSON.stringify(resolveSpec(provider, [layer]).redactedParams)).not.toContain("postgres");
    expect(resolveSpec(provider, [{ ...layer, recipe: true }]).secrets).toEqual([]);
  });

  it.each([
    [{ db: {} }, ["db"], "either image or dockerfile"],
    [{ db: { ...db, build_target: "x" } }, ["db", "build_target"], "needs dockerfile"],
    [{ main: db }, ["main", "image"], "setup.image"],
    [{ main: { depends_on: { db: "healthy" } } }, ["main", "depends_on"], 'no service "db"'],
    [{ db: { ...db, depends_on: { main: "completed" } } }, ["db", "depends_on"], "until the session ends"],
    [{ db: { ...db, network_of: "main", networks: {} } }, ["db", "networks"], "contradicts network_of"],
    [{ db: { ...db, depends_on: { db: "started" } } }, ["db", "depends_on"], "db → db"],
    [{ db: { ...db, ports: [] } }, ["db", "ports"], "unknown key"],
    [{ "a b": db }, ["a b"], "a name has"],
  ])("refuse %j", (services, path, text) => {
    const refusal = { code: "invalid_spec", path: ["setup", "services", ...path] };
    expect(() => resolveSpec(provider, [layerOf(services)])).toThrow(
      expect.objectContaining({ ...refusal, message: expect.stringContaining(text) }),
    );
  });
});

it.each([true, false])(
  "main is stopped even if its processes cannot be killed (fromInside: %s)",
  async (fromInside) => {
    const stop = vi.fn(async () => {});
    const lifecycle = new Lifecycle("id", 600);
    const driver = { service: () => ({ stop }) };
    const host = new CommandHost({
      driver,
      lifecycle,
      capabilities: provider.capabilities,
      tags: { first: 1, last: 100 },
    });
    vi.spyOn(host.control, "kill").mockRejectedValue(new PaddockError("provider_error", "no answer", { fromInside }));
    await new ServiceGroup({ id: "id", host, spec: resolveSpec(provider, [layerOf({ db })]) }).get("main").stop();
    expect(stop).toHaveBeenCalledOnce();
    expect(lifecycle.signal.aborted).toBe(false);
    expect(lifecycle.lose("a command was cut off").fromInside).toBe(fromInside);
  },
);
