import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { diagnoseProvider } from "@paddock/core";
import { afterEach, describe, expect, it, vi } from "vitest";
import { startExec } from "../../src/engine/index.js";
import docker from "../../src/index.js";
import { IDLE_MS } from "../../src/network/leases.js";
import { client, engine, failureOf, inspect, isPodman, open, PATIENCE } from "../support/engine.js";
import { startOwner } from "../support/owner.js";
import {
  allow,
  buildGatewayImage,
  lab,
  leftBehind,
  NO_IMAGE,
  ownedBy,
  passes,
  serveOwnId,
  serveTextOnHost,
  WITHOUT_IP,
} from "./support.js";

const page = async ({ url }) => (await (await fetch(url)).text()).trim();
const gateway = async () => client.docker.getContainer((await ownedBy()).gateways[0].Id);
const isRunning = (session) =>
  client.docker
    .getContainer(session.id)
    .inspect()
    .then(
      ({ State }) => State.Running && !State.Paused,
      () => false,
    );

async function useGatewayImage(lines) {
  vi.stubEnv("PADDOCK_GATEWAY_IMAGE", await buildGatewayImage(lines));
}

/** The lab's engine shares this machine's pids. */
async function gatewayProcess(script) {
  const { Titles, Processes } = await (await gateway()).top();
  const row = Processes.find((cells) => cells.at(-1).includes(`/${script} `));
  return Number(row[Titles.indexOf("PID")]);
}

afterEach(async () => {
  vi.unstubAllEnvs();
  if (engine) expect(await leftBehind(), "left behind").toEqual([]);
});

describe.skipIf(!engine)("the gateway", () => {
  it.skipIf(isPodman)("is not needed by a session that is public or closed throughout", async () => {
    vi.stubEnv("PADDOCK_GATEWAY_IMAGE", NO_IMAGE);
    await using closed = await open({ network_policy: "no-network" });
    expect((await ownedBy()).networks).toEqual([]);
    await using plain = await open();
    for (const session of [closed, plain]) await session.enterPhase("run");
    expect((await ownedBy()).gateways).toEqual([]);
  });

  it.skipIf(isPodman)("has no network where it only carries the endpoints of a locked session", async () => {
    await using session = await open({ network_policy: "no-network", lock_network_policy: true });
    const { url } = await session.reverseEndpoint(await serveTextOnHost("hello"));
    expect(await passes(session, `wget -qO- ${url}`)).toBe(true);
    await serveOwnId(session);
    expect(await page(await session.endpoint(8000))).toBe(session.id);
    expect(await ownedBy()).toMatchObject({ networks: [], gateways: [{ HostConfig: { NetworkMode: "none" } }] });
  });

  it.skipIf(!lab || isPodman)("parses traffic in a process that is not root and has no capabilities", async () => {
    await using _session = await open({ network_policy: "allowlist" });
    const status = readFileSync(`/proc/${await gatewayProcess("filter.cjs")}/status`, "utf8");
    expect(status).toMatch(/^Uid:(\t61847){4}$/m);
    expect(status).toMatch(/^CapPrm:\t0+\nCapEff:\t0+$/m);
    expect(status).toMatch(/^NoNewPrivs:\t1$/m);
  });

  it.skipIf(!lab)("stops its sandboxes when it dies, kept ones too, and is replaced for later ones", async () => {
    const policy = allow(lab.addresses.allowed.ipv4);
    const params = [{ network_policy: policy }, { network_policy: policy, keep: true }, {}];
    const sessions = await Promise.all(params.map((each) => open(each)));
    for (const session of sessions) expect(await passes(session, `wget -qO- ${lab.addresses.allowed.ipv4}`)).toBe(true);
    const running = sessions.map((session) => session.exec("sleep 600").catch((error) => error));
    await (await gateway()).kill();
    for (const error of await Promise.all(running)) {
      expect(error).toMatchObject({ code: "session_lost", message: expect.stringContaining("gateway") });
    }
    for (const session of sessions) await expect.poll(() => isRunning(session), PATIENCE).toBe(false);
    await using later = await open({ network_policy: allow("allowed.test") });
    expect(await passes(later, "wget -qO- allowed.test")).toBe(true);
    await Promise.all(sessions.map((session) => session.close()));
    for (const session of sessions)
      await expect.poll(async () => (await ownedBy()).names.join(), PATIENCE).not.toContain(session.id);
  });

  it.skipIf(!lab || isPodman)("ends with its filter", async () => {
    await using session = await open({ network_policy: "allowlist" });
    const running = session.exec("sleep 600");
    process.kill(await gatewayProcess("filter.cjs"), "SIGKILL");
    await expect(running).rejects.toMatchObject({ code: "session_lost", message: expect.stringContaining("filter") });
  });

  it.skipIf(isPodman)("is replaced under a session that uses it only for an endpoint", async () => {
    await using session = await open({ network_policy: "no-network" });
    await serveOwnId(session);
    const endpoint = await session.endpoint(8000);
    expect(await page(endpoint)).toBe(session.id);
    await (await gateway()).kill();
    await expect.poll(() => page(endpoint), PATIENCE).toBe(session.id);
  });

  it.skipIf(isPodman)("loses a session whose reverse endpoint is open when it dies, and no other", async () => {
    await using busy = await open({ network_policy: "no-network" });
    await using done = await open({ network_policy: "no-network" });
    const port = await serveTextOnHost("hello");
    await busy.reverseEndpoint(port);
    await (await done.reverseEndpoint(port)).close();
    const running = busy.exec("sleep 600").catch((error) => error);
    await (await gateway()).kill();
    expect(await running).toMatchObject({ code: "session_lost", message: expect.stringContaining("reverse endpoint") });
    expect(await passes(done, `wget -qO- ${(await done.reverseEndpoint(port)).url}`)).toBe(true);
  });

  it("stops the sandbox, and says why, when a switch fails", async () => {
    await using session = await open({ run_network_policy: "no-network", keep: true });
    const { Pid } = (await client.docker.getContainer(session.id).inspect()).State;
    const nft = ["nsenter", "--target", `${Pid}`, "--net", "nft", "delete table inet paddock"];
    const damage = await startExec(client, (await gateway()).id, nft);
    await once(damage.stdout.resume(), "end");
    await expect(session.setNetworkPolicy("no-network")).rejects.toMatchObject({
      code: "phase_failed",
      message: expect.stringContaining("nft failed"),
    });
    expect(await isRunning(session)).toBe(false);
    await expect(session.exec("true")).rejects.toMatchObject({ code: "phase_failed" });
    await session.close();
  });

  it("fails an open, and says why, when its image lacks nft or the rules cannot be set", async () => {
    await useGatewayImage("RUN rm /usr/sbin/nft");
    expect((await failureOf({ network_policy: "allowlist" })).message).toContain("has no nft");
    await useGatewayImage(`RUN printf '#!/bin/sh\\necho Protocol not supported >&2; exit 3' >/usr/sbin/nft`);
    expect((await failureOf({ network_policy: "allowlist" })).message).toContain("Protocol not supported");
    expect(await diagnoseProvider(docker, {})).toContainEqual(
      expect.objectContaining({ status: "missing", detail: expect.stringContaining("Protocol not supported") }),
    );
  });

  it.skipIf(!lab)("names the variable when its image is missing", async () => {
    vi.stubEnv("PADDOCK_GATEWAY_IMAGE", NO_IMAGE);
    const error = await failureOf({ run_network_policy: "no-network" });
    expect(error).toMatchObject({ code: "image_not_found", message: expect.stringContaining("PADDOCK_GATEWAY_IMAGE") });
  });

  it("passes the doctor's check, which says who connects the sandboxes", async () => {
    const finding = async (subject) => (await diagnoseProvider(docker, {})).find((each) => each.subject === subject);
    expect(await finding("allowlists, switching and endpoints")).toMatchObject({ status: "ok" });
    expect(await finding("fast opens")).toMatchObject({ status: isPodman ? "missing" : "ok" });
    vi.stubEnv("PADDOCK_GATEWAY_IMAGE", NO_IMAGE);
    expect(await finding("fast opens")).toMatchObject({
      status: "missing",
      detail: expect.stringContaining("no image"),
    });
  });

  it.skipIf(isPodman)("serves the next session too, and connects it in the engine's place", async () => {
    await (await open()).close();
    const { id } = await gateway();
    await using session = await open({ run_network_policy: "allowlist" });
    expect((await ownedBy()).gateways).toMatchObject([{ Id: id }]);
    expect((await inspect(session)).Config.NetworkDisabled).toBe(true);
  });

  it.skipIf(!lab)("is replaced if it dies between two sessions", async () => {
    await (await open()).close();
    await (await gateway()).kill();
    await expect.poll(async () => (await ownedBy()).gateways, PATIENCE).toEqual([]);
    await using session = await open();
    expect(await passes(session, "wget -qO- allowed.test")).toBe(true);
  });

  it.skipIf(!lab || isPodman)("leaves the connecting to the engine if its image has no ip", async () => {
    await useGatewayImage(WITHOUT_IP);
    const warnings = [];
    const onProgress = ({ kind, message }) => kind === "warning" && warnings.push(message);
    for (const params of [{ run_network_policy: "no-network" }, { network_policy: "no-network" }, {}]) {
      await using session = await open(params, { onProgress });
      expect((await inspect(session)).Config.NetworkDisabled).toBeFalsy();
      expect(await passes(session, "wget -qO- denied.test")).toBe(!params.network_policy);
      await session.setNetworkPolicy(allow("allowed.test"));
      expect(await passes(session, "wget -qO- allowed.test")).toBe(true);
      expect(await passes(session, `wget -qO- ${lab.addresses.denied.ipv4}`)).toBe(false);
    }
    expect(warnings).toEqual([expect.stringContaining("its image has no ip")]);
  });

  it.skipIf(!lab || isPodman)("does not fail a public session by not starting", async () => {
    await useGatewayImage("RUN rm /usr/sbin/nft");
    const warnings = [];
    await using session = await open({}, { onProgress: ({ message }) => warnings.push(message) });
    expect(await passes(session, "wget -qO- allowed.test")).toBe(true);
    expect(warnings).toContainEqual(expect.stringContaining("has no nft"));
  });

  it("leaves nothing when an open is aborted, at whatever moment", async () => {
    for (const delayMs of [20, 120, 300, 550, 800, 1100]) {
      const signal = AbortSignal.timeout(delayMs);
      await open({ network_policy: "allowlist" }, { signal }).then(
        (session) => session.close(),
        (error) => expect(error).toBe(signal.reason),
      );
      expect(await leftBehind(), `after ${delayMs} ms`).toEqual([]);
    }
  });

  it.each([
    ["open", 4],
    ["closed", 2],
  ])("leaves nothing when its owner is killed with its sessions %s", async (state, resourceCount) => {
    using owner = startOwner({ params: { network_policy: "allowlist" }, count: 2, closes: state === "closed" });
    await owner.ready();
    expect(await owner.owned()).toHaveLength(resourceCount);
    owner.signal("SIGKILL");
    await expect.poll(owner.owned, PATIENCE).toEqual([]);
  });

  it("lets its owner exit once the sessions are closed, and is gone by then", async () => {
    const script = `import { openSession } from "@paddock/core";
      import { LABELS, ownerLabels } from "@paddock/core/provider";
      import docker from "@paddock/env-docker";
      const session = await openSession(docker, { image: "${engine.images.busybox}", network_policy: "allowlist" });
      await session.exec("httpd -p 8000");
      await fetch((await session.endpoint(8000)).url);
      await session.close();
      console.log(ownerLabels()[LABELS.owner]);
      process.once("beforeExit", () => console.log(hasWaited));
      let hasWaited = false;
      setTimeout(() => { hasWaited = true; }, ${IDLE_MS - 1000}).unref();`;
    const child = spawn(process.execPath, ["--input-type=module", "-e", script], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    const [said, exit] = await Promise.all([text(child.stdout), once(child, "exit")]);
    const [owner, hasWaited] = said.trim().split("\n");
    expect([exit, hasWaited]).toEqual([[0, null], "false"]);
    expect((await ownedBy(owner)).names).toEqual([]);
  });
});
