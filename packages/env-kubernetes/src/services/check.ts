import { MAIN_SERVICE, paramError, planMembers, type ServiceParams } from "@paddock/core/provider";
import type { Spec } from "../options.js";
import { tmpfsSizeOf } from "./mounts.js";
import { platformOf, sideServicesOf } from "./params.js";

const WAY_OUT = "Remove it, or choose a provider that can honour it, such as docker";
const HOSTNAME = /^[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?$/;

/** The fields that a pod cannot honour, each with the reason. */
const REFUSED: Partial<Record<keyof ServiceParams, string>> = {
  group_add: "a pod has one list of groups for all its containers",
  pids_limit: "only a cluster's administrator can limit a pod's processes",
  ulimits: "a pod has no such setting",
  sysctls: "they would apply to every service of the pod",
  cap_add: "a service gets no privileges on a cluster's node",
  privileged: "a service gets no privileges on a cluster's node",
  devices: "a service gets no privileges on a cluster's node",
  security_opt: "every container of the pod has the runtime's default profile",
  cap_drop: "Paddock needs the default capabilities to start and stop a service in a pod",
};

function refuse(name: string, field: readonly (string | number)[], problem: string, hint = WAY_OUT): never {
  throw paramError("unsupported", ["setup", "services", name, ...field], problem, hint, { service: name });
}

function checkService({ params }: Spec, name: string, service: ServiceParams): void {
  for (const [field, problem] of Object.entries(REFUSED)) {
    const value = service[field as keyof ServiceParams];
    if (value && (typeof value !== "object" || Object.keys(value).length > 0)) refuse(name, [field], problem);
  }
  const { hostname, platform, dockerfile, tty, mounts = [] } = service;
  const isMain = name === MAIN_SERVICE;
  if (tty && !isMain) refuse(name, ["tty"], "a service in a pod has no terminal");
  if (hostname && !isMain) refuse(name, ["hostname"], "a pod has one host name, which is main's", "Use an alias");
  if (hostname && !HOSTNAME.test(hostname)) {
    refuse(name, ["hostname"], "a pod's host name has only lower-case letters, digits and -");
  }
  if (platform && platform !== platformOf(params)) {
    refuse(name, ["platform"], `the pod runs on one node, which is ${platformOf(params)}`);
  }
  if (dockerfile && !params.registry) refuse(name, ["dockerfile"], "a cluster builds no images", "Set registry");
  for (const [index, mount] of mounts.entries()) {
    if (mount.type === "bind") refuse(name, ["mounts", index], "a pod gets no path of its node");
    if (mount.type === "tmpfs" && tmpfsSizeOf(mount.options) === false) {
      refuse(name, ["mounts", index], "a pod's tmpfs takes only the options size, rw, exec and mode=1777");
    }
  }
}

/** The containers of a pod share one network namespace, so nothing can keep them apart. */
function checkNetworks({ params, phases }: Spec): void {
  const members = planMembers(params.setup.services ?? {});
  const isOffline = Object.values(phases).every(({ network }) => network.network_mode === "no-network");
  for (const { name, peers, isInternal } of members) {
    const apart = members.find((other) => !peers.has(other.name));
    if (apart) refuse(name, ["networks"], `it shares no network with ${apart.name}, and a pod has only one`);
    if (isInternal && !isOffline) refuse(name, ["networks"], "a pod cannot cut off one of its services");
  }
}

export function checkServices(spec: Spec): void {
  const { params } = spec;
  if (params.keep) {
    const hint = "Remove it: a group's programs end with the process that opened it";
    throw paramError("unsupported", "keep", "cannot be combined with setup.services", hint);
  }
  for (const [name, service] of Object.entries(params.setup.services ?? {})) checkService(spec, name, service);
  checkNetworks(spec);
  const [small] = sideServicesOf(params).find(([, { cpu = 1 }]) => cpu < 0.01) ?? [];
  if (small) refuse(small, ["cpu"], "kubernetes takes 0.01 or more", "Raise it");
}
