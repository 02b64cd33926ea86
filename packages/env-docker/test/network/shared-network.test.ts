import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { collectGarbage, listOwned, removeIdleResources } from "@paddock/core";
import { startPrivateEngine } from "@paddock/lab";
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from "vitest";
import { connectEngine } from "../../src/engine/index.js";
import docker from "../../src/index.js";
import { SHARED_NETWORK } from "../../src/network/shared-network.js";
import { open, PATIENCE } from "../support/engine.js";
import { startOwner } from "../support/owner.js";
import { lab, passes } from "./support.js";

describe.skipIf(!lab)("the shared network, on an engine with no gateway image", () => {
  let engine;
  let client;
  const networks = async () => (await listOwned(docker)).filter(({ kind }) => kind === "network");
  beforeAll(async () => {
    engine = await startPrivateEngine();
    for (const [name, value] of Object.entries(engine.env)) vi.stubEnv(name, value);
    vi.stubEnv("PADDOCK_GATEWAY_IMAGE", "");
    client = await connectEngine();
  }, 600_000);
  afterAll(() => engine?.close());
  afterEach(async () => {
    await removeIdleResources();
    expect(await listOwned(docker)).toEqual([]);
  });

  it("is made once by processes that start together, and removed by the last, however that ends", async () => {
    using first = startOwner({});
    using second = startOwner({});
    const [session] = await Promise.all([open(), first.ready(), second.ready()]);
    expect(await networks()).toMatchObject([{ name: SHARED_NETWORK, state: "shared" }]);
    await session.close();
    await removeIdleResources();
    expect(await collectGarbage(docker)).toEqual({ removed: [], failures: [] });
    expect(await networks()).toHaveLength(1);
    first.signal("SIGKILL");
    second.child.stdin.write("exit");
    await expect.poll(() => listOwned(docker), PATIENCE).toEqual([]);
  });

  it("stays for the next session, and is made again if someone has removed it", async () => {
    await (await open()).close();
    expect((await collectGarbage(docker)).removed).toMatchObject([{ name: SHARED_NETWORK }]);
    const sessions = await Promise.all([open(), open(), open()]);
    for (const session of sessions) {
      expect(await passes(session, "wget -qO- allowed.test && wget -qO- host.docker.internal:11434")).toBe(true);
      await session.close();
    }
  });

  it("is left to other processes while the guard of a dead one watches for a late container", async () => {
    await (await open()).close();
    const sweeper = spawn(process.execPath, [join(import.meta.dirname, "../../dist/sweeper.js"), "creating"]);
    const exit = once(sweeper, "exit");
    const startedAtMs = Date.now();
    const { address, apiVersion } = client;
    sweeper.stdin.end(JSON.stringify({ address, apiVersion, label: "paddock.owner=nobody" }));
    await expect.poll(networks, { ...PATIENCE, interval: 500 }).toEqual([]);
    expect(Date.now() - startedAtMs).toBeGreaterThanOrEqual(20_000);
    expect(await exit).toEqual([0, null]);
  });

  it("is not replaced by someone else's network of the same name", async () => {
    const network = await client.docker.createNetwork({ Name: SHARED_NETWORK });
    await expect(open()).rejects.toThrow("would not isolate");
    await network.remove();
  });
});
