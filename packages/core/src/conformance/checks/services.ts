import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { EnvironmentSession, SandboxAccess } from "../../contract/session.js";
import { isPaddockError, messageOf } from "../../errors.js";
import type { ServiceParams } from "../../spec/service-params.js";
import { type Checks, unverified } from "../check.js";
import { fetchId, serveText } from "../http-server.js";
import type { Kit } from "../kit.js";
import { eventually, output, refusal, rejectsWith } from "../observe.js";
import { assertReach, hostOf, openUnder, policyParams, seeReachedUnderPublic, target } from "../probes.js";
import downloadScript from "../scripts/download.sh";
import { seeListed } from "./cleanup.js";
import { seeGone, startOwner } from "./owner-death.js";

const SHARED = [{ type: "volume", source: "shared", target: "/kit-shared" }] as const;

/** A side service on the same image as the session, which runs the script as root. */
function side(kit: Kit, script = "exec sleep 3600", settings: ServiceParams = {}): ServiceParams {
  const { image, dockerfile, build_context } = kit.spec().params.setup;
  if (!image && !dockerfile) unverified("the params name no image or Dockerfile for a side service");
  return { image, dockerfile, build_context, entrypoint: ["/bin/sh", "-c", script], user: "0", ...settings };
}

const groupOf = (services: Record<string, ServiceParams>): object => ({ setup: { services } });

function ifAdvertised(check: Checks[string]): Checks[string] {
  return (kit) => (kit.capabilities.services ? check(kit) : refusal(kit, groupOf({ side: { image: "absent" } })));
}

const urlOf = (kit: Kit, host: string): string => `http://${host}:${kit.sizes.endpointPort}/id`;
const download = (from: SandboxAccess, url: string): Promise<string> =>
  output(from, ["sh", "-c", downloadScript, "sh", url]);

async function openServing(kit: Kit, params: object = {}): Promise<EnvironmentSession> {
  if (!kit.capabilities.endpoints) unverified("without endpoints, the kit cannot tell when a server is up");
  const web = side(kit, undefined, { mounts: [...SHARED], networks: { default: { aliases: ["kit-alias"] } } });
  const session = await openUnder(kit, { ...groupOf({ web }), ...params });
  await serveText(kit, session.service("web"), session.id);
  return session;
}

async function assertNothingRemains(kit: Kit, when: string): Promise<void> {
  const listed = (await kit.listed()) ?? unverified("the provider has no inventory to ask");
  assert.equal(listed.map(({ kind, name }) => `${kind} ${name}`).join(", "), "", `part of the group remains ${when}`);
}

const checks: Checks = {
  async "has each service's commands, files, endpoint and log"(kit) {
    const web = side(kit, 'echo "out $KIT"; echo err >&2; exec sleep 3600', { env: { KIT: "side" }, workdir: "/tmp" });
    const session = await kit.open({ ...groupOf({ web }), env_variables: { KIT: "main" } });
    const service = session.service("web");
    assert.deepEqual(session.services, ["main", "web"]);
    assert.equal(await output(service, 'echo "$KIT $PWD"'), "side /tmp\n");
    assert.equal(await output(session.service("main"), 'echo "$KIT"'), "main\n");
    await service.writeFile("kit-file", "in web");
    await rejectsWith("file_not_found", session.readFile("/tmp/kit-file"), "reading web's file in main");
    if (kit.capabilities.endpoints) assert.equal(await fetchId(await serveText(kit, service, "web")), "web");
    assert.equal(await service.exitCode(), undefined, "a running service has an exit code");
    await service.stop();
    assert.ok(await service.exitCode(), "a killed service has no exit code, or 0");
    await rejectsWith("service_stopped", service.exec("true"), "a command in a stopped service");
    assert.deepEqual((await service.log()).text.split("\n").sort(), ["", "err", "out side"]);
    await output(session, "true");
    return "web had its own variables, folder, files and log; after it stopped, its log was there and main went on";
  },

  async "starts in order, with shared volumes and copied files"(kit) {
    const source = join(await kit.localFolder(), "file");
    await writeFile(source, "copied\n", { mode: 0o644 });
    const mounts = [...SHARED];
    const session = await kit.open(
      groupOf({
        job: side(kit, "sleep 1; cat /kit-copy >/kit-shared/steps", {
          mounts: [...mounts, { type: "copy", source, target: "/kit-copy" }],
        }),
        server: side(kit, "echo server >>/kit-shared/steps; sleep 1; echo up >>/kit-shared/steps; exec sleep 3600", {
          mounts,
          depends_on: { job: "completed" },
          healthcheck: { command: "grep -q up /kit-shared/steps", interval_seconds: 0.2, retries: 300 },
        }),
        client: side(kit, "echo client >>/kit-shared/steps", { mounts, depends_on: { server: "healthy" } }),
        main: { mounts, depends_on: { client: "completed" } },
      }),
    );
    assert.equal(
      await session.readText("/kit-shared/steps"),
      "copied\nserver\nup\nclient\n",
      "the services ran out of order",
    );
    return "each service started after the one before it had completed or become healthy, and main saw their writes";
  },

  async "names a service that fails, and leaves nothing"(kit) {
    const healthcheck = { command: "false", interval_seconds: 0.5, retries: 2 };
    const cases = {
      open_failed: {
        sick: side(kit, "echo kit-last-words; exit 3"),
        main: { depends_on: { sick: "completed" as const } },
      },
      healthcheck_failed: { sick: side(kit, "echo kit-last-words; exec sleep 3600", { healthcheck }) },
    };
    for (const [code, services] of Object.entries(cases)) {
      const opening = kit.open(groupOf({ ...services, well: side(kit, undefined, { mounts: [...SHARED] }) }));
      const error = await opening.then(
        () => assert.fail(`the session opened, where it should give ${code}`),
        (cause: unknown) => cause,
      );
      assert.ok(
        isPaddockError(error) && error.code === code && error.service === "sick",
        `not a ${code} of sick: ${messageOf(error)}`,
      );
      assert.match(error.message, /kit-last-words/, "the error lacks the end of the service's log");
      await eventually(async () => !(await kit.listed())?.length, "part of the group remains after a failed open");
    }
    await assertNothingRemains(kit, "after a failed open");
    return "an exit with 3 and a failing health check each gave an error with the service's name and log";
  },

  async "keeps two groups apart, and removes them"(kit) {
    const [first, second] = await Promise.all([openServing(kit), openServing(kit)]);
    for (const session of [first, second]) {
      for (const host of ["web", "kit-alias"]) assert.equal(await download(session, urlOf(kit, host)), session.id);
    }
    await first.service("web").writeFile("/kit-shared/file", "");
    assert.deepEqual(await second.service("web").list("/kit-shared"), [], "two groups share a volume");
    const [address] = (await first.service("web").exec("hostname -i")).stdout.match(/\b[\d.]{7,}\b/) ?? [];
    if (!address) unverified("the image has no hostname -i");
    assert.equal(await download(first, urlOf(kit, address)), first.id);
    const { stdout } = await second.exec(["sh", "-c", downloadScript, "sh", urlOf(kit, address)], {
      timeoutMs: 10_000,
    });
    assert.notEqual(stdout, first.id, "one group reached a service of the other");
    await seeListed(kit, first.id);
    await Promise.all([first.close(), second.close()]);
    await assertNothingRemains(kit, "after close");
    return "each group reached its own service by name and alias, and not the other's address or volume; close removed both";
  },

  async "holds every service to the policy"(kit) {
    if (!kit.capabilities.networkModes.includes("no-network")) return refusal(kit, policyParams("no-network"));
    const [url, switches] = [target(kit, "denied"), kit.capabilities.networkSwitching];
    const control = await openServing(kit, {
      ...policyParams("public"),
      ...(switches && { run_network_policy: "no-network" }),
    });
    await seeReachedUnderPublic(control.service("web"), [url]);
    const session = switches ? control : await openServing(kit, policyParams("no-network"));
    await session.enterPhase("run");
    await assertReach(session.service("web"), { [url]: false }, "by a side service under no-network");
    await assertReach(session, { [url]: false, [urlOf(kit, "web")]: true }, "by main under no-network");
    if (kit.capabilities.networkEvents) {
      const events = (await session.networkEvents()).events.filter(({ host }) => host === hostOf(url));
      const senders = [...new Set(events.map(({ service }) => service))].sort();
      assert.deepEqual(senders, ["main", "web"], "the events do not name the services");
    }
    return `under no-network neither service reached ${url}, which web did under public, and main still reached web`;
  },

  async "is gone or collectable as a whole when its owner is killed"(kit) {
    const owner = await startOwner(
      kit,
      groupOf({ web: side(kit, undefined, { mounts: [...SHARED], restart: "always" }) }),
    );
    await owner.die("SIGKILL");
    if (!kit.capabilities.endsWithOwner) await kit.sweep([owner.sessionId]);
    await seeGone(kit, owner.sessionId, "SIGKILL", 2);
    return "after SIGKILL, the provider's list no longer had the group's containers or its volume";
  },
};

export const serviceChecks: Checks = Object.fromEntries(
  Object.entries(checks).map(([name, check]) => [name, ifAdvertised(check)]),
);
