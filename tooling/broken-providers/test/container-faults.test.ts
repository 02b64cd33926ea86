import { once } from "node:events";
import docker from "@paddock/env-docker";
import { findLab, KIT_NETWORK } from "@paddock/lab";
import { describe, it } from "vitest";
import { expectCaught } from "./break.js";

const engine = findLab();
Object.assign(process.env, engine?.env);

const PUBLIC = { network_mode: "public", allowed_hosts: [] };
const changesPolicies =
  (change) =>
  ({ phases }) => ({
    phases: Object.fromEntries(
      Object.entries(phases).map(([name, phase]) => [name, { ...phase, network: change(phase.network) }]),
    ),
  });
const changesEntries = (list, change) =>
  changesPolicies((policy) => (policy[list]?.length ? { ...policy, [list]: policy[list].map(change) } : policy));
const withoutPort = (entry) => entry.replace(/:\d+$/, "");
const ignoresDenied = (check) => ({ check, message: "was reached", spec: changesPolicies(() => PUBLIC) });
const without =
  (field) =>
  ({ resources }) => ({ resources: { ...resources, [field]: undefined } });

/** Blocks by taking the resolver away, which stops neither an address nor an open connection. */
async function removeResolver(driver) {
  const { stdin, stdout, stderr } = await driver.start(["/bin/sh", "-c", ": >/etc/resolv.conf"], { user: "0" });
  stdin.end();
  stderr.resume();
  await once(stdout.resume(), "end");
}

const changesServices =
  (change) =>
  ({ setup }) => {
    const entries = Object.entries(setup.services).map(([name, service]) => [name, { ...service, ...change }]);
    return { setup: { ...setup, services: Object.fromEntries(entries) } };
  };

const FAULTS = {
  "ignores the memory limit": {
    check: "kills at the memory limit",
    message: "256 MiB were allocated",
    context: without("memory_mb"),
  },
  "ignores the CPU limit": { check: "throttles at the CPU limit", message: "busy loops used", context: without("cpu") },
  "ignores a resize": {
    check: "changes limits at a phase change",
    message: "lower limit was not in force",
    driver: () => ({ setResources: async () => {} }),
  },
  "ignores no-network": {
    check: "no-network blocks everything",
    message: "was reached",
    spec: changesPolicies(() => PUBLIC),
  },
  "takes an empty allowlist for no restriction": {
    check: "an empty allowlist",
    message: "was reached",
    spec: changesPolicies((policy) => (policy.allowed_hosts.length > 0 ? policy : PUBLIC)),
  },
  "lets a wildcard cover the bare name": {
    check: "leaves out the bare name",
    message: "was reached",
    spec: changesPolicies((policy) => ({
      ...policy,
      allowed_hosts: policy.allowed_hosts.flatMap((entry) => [entry, entry.slice(2)]),
    })),
  },
  "filters only IPv4": {
    check: "holds on IPv6",
    message: "was reached",
    spec: changesPolicies((policy) =>
      policy.network_mode === "public" ? policy : { ...policy, allowed_hosts: ["2001:db8::/32"] },
    ),
  },
  "ignores a denied name": ignoresDenied("a denylist takes a name"),
  "ignores a denied IPv4 address": ignoresDenied("a denylist takes an IPv4 address"),
  "ignores a denied IPv6 address": ignoresDenied("a denylist takes an IPv6 address"),
  "ignores a denied IPv6 range": ignoresDenied("a denylist takes an IPv6 range"),
  "takes a denylist for an empty allowlist": {
    check: "a denylist takes an IPv4 range",
    message: "was blocked",
    spec: changesPolicies((policy) =>
      policy.denied_hosts ? { network_mode: "allowlist", allowed_hosts: [] } : policy,
    ),
  },
  "denies a wildcard's bare name": {
    check: "a denylist takes a wildcard",
    message: "was blocked",
    spec: changesEntries("denied_hosts", (entry) => entry.slice(2)),
  },
  "allows every port of a host": {
    check: "opens only an entry's port",
    message: "8081/ was reached",
    spec: changesEntries("allowed_hosts", withoutPort),
  },
  "denies every port of a host": {
    check: "closes only an entry's port",
    message: "8081/ was blocked",
    spec: changesEntries("denied_hosts", withoutPort),
  },
  "keeps connections to a denied host": {
    check: "when its host becomes denied",
    message: "the download went on",
    driver: (sound) => ({ setNetworkPolicy: () => removeResolver(sound) }),
  },
  "ignores a switch": {
    check: "switches policy by phase",
    message: "was reached after the switch",
    driver: () => ({ setNetworkPolicy: async () => {} }),
  },
  "keeps open connections": {
    check: "cuts open connections",
    message: "the download went on",
    driver: (sound) => ({ setNetworkPolicy: () => removeResolver(sound) }),
  },
  "reports no blocked traffic": {
    check: "lists what was blocked",
    message: "no event",
    context: () => ({ reportBlocked() {} }),
  },
  "cuts a reverse endpoint at a switch": {
    check: "reverse endpoint keeps a stream",
    message: 'cut before "under no-network"',
    driver(sound) {
      let listener;
      return {
        reverseEndpoint: async (hostPort) => (listener = await sound.reverseEndpoint(hostPort)),
        setNetworkPolicy: (policy) => listener.close().then(() => sound.setNetworkPolicy(policy)),
      };
    },
  },
  "has a reverse endpoint only under public": {
    check: "reverse endpoint works under every",
    message: "was blocked under no-network",
    driver: (sound, _context, { phases }) => ({
      async reverseEndpoint(hostPort) {
        const listener = await sound.reverseEndpoint(hostPort);
        if (phases.setup.network.network_mode !== "public") await listener.close();
        return listener;
      },
    }),
  },
  "puts its sandboxes on one loopback": {
    check: "reverse endpoint is of no use",
    message: "another sandbox reached the host",
    params: () => ({ network: "host" }),
  },
  "ignores a service's health check": {
    check: "names a service that fails",
    message: "should give healthcheck_failed",
    params: changesServices({ healthcheck: false }),
  },
  "leaves services out of the policy": {
    check: "holds every service to the policy",
    message: "was reached by a side service",
    driver: () => ({ setNetworkPolicy: async () => {} }),
  },
  "only pretends to remove a snapshot": {
    check: "removes a snapshot",
    message: "still lists the snapshot",
    driver: (sound) => ({
      snapshot: async (context) => ({ ...(await sound.snapshot(context)), remove: async () => {} }),
    }),
  },
};

describe.skipIf(!engine)("on a real engine", () => {
  it.concurrent.each(Object.entries(FAULTS))("fails a provider that %s", (_name, fault) =>
    expectCaught(docker, fault, {
      params: { setup: { image: engine.images.debian }, network_events: true },
      network: KIT_NETWORK,
      sizes: { cpu: 0.02 },
    }),
  );
});
