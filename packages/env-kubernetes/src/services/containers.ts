import type { V1Container } from "@kubernetes/client-node";
import { IDLE_LOOP, memberNameOf, planMembers } from "@paddock/core/provider";
import type { Params } from "../options.js";
import { literal } from "../pod/literal.js";
import { MAIN } from "../pod/manifest.js";
import { requirementsOf } from "../pod/resources.js";
import { variablesOf } from "../pod/variables.js";
import { FILES, type PodMounts } from "./mounts.js";
import type { ServicePlan } from "./plan.js";
import PREPARE_FILES from "./prepare-files.sh";
import SEED from "./seed.sh";

export const PREPARE = "prepare-files";
const LOCAL_HOSTS = "127.0.0.1 localhost\n::1 localhost ip6-localhost ip6-loopback\n";
const HELPER_RESOURCES = { requests: { cpu: "20m", memory: "32Mi" }, limits: { cpu: "1", memory: "256Mi" } };

export interface GroupContainers {
  /** In the order in which the kubelet starts them, each with the service whose image it has. */
  steps: { service: string; container: V1Container }[];
  main: Pick<V1Container, "volumeMounts" | "workingDir" | "securityContext">;
}

/** `hostAliases` would refuse a name with `_`, and cannot name the pod's own address. */
function hostsOf({ setup: { services = {} } }: Params, { name, settings }: ServicePlan): string {
  const members = planMembers(services);
  const own = members.find((member) => member.name === memberNameOf(services, name));
  const podName = services.main?.hostname ?? MAIN;
  const names = new Set([podName, ...[...(own?.peers.values() ?? [])].flat()]);
  const extra = { ...services[own?.name ?? name]?.extra_hosts, ...settings.extra_hosts };
  const lines = [...Object.entries(extra), ...[...names].map((host) => [host, "@"])];
  return LOCAL_HOSTS + lines.map(([host, address]) => `${address} ${host}\n`).join("");
}

/**
 * A side service's container only idles, and its program is started by an exec when its turn comes. It is a sidecar,
 * so that it ends with main.
 */
export function groupContainers(params: Params, plans: readonly ServicePlan[], mounts: PodMounts): GroupContainers {
  const securityContext = { runAsUser: 0, runAsGroup: 0, capabilities: { drop: ["NET_RAW"] } };
  const step = (plan: ServicePlan, name: string, words: string[], more: Partial<V1Container>) => ({
    service: plan.name,
    container: {
      name,
      image: plan.image.reference,
      imagePullPolicy: params.image_pull_policy,
      command: ["/bin/sh", "-c", ...words].map(literal),
      resources: HELPER_RESOURCES,
      securityContext,
      ...more,
    },
  });
  const mainPlan = plans.find(({ container }) => container === MAIN) as ServicePlan;
  const waitSeconds = mounts.copies.length > 0 ? params.owner_timeout_seconds : 0;
  const hosts = plans.flatMap((plan) => [plan.container, hostsOf(params, plan)]);
  const steps = [
    step(mainPlan, PREPARE, [PREPARE_FILES, "sh", String(waitSeconds), ...hosts], {
      env: [{ name: "POD_ADDRESS", valueFrom: { fieldRef: { fieldPath: "status.podIP" } } }],
      volumeMounts: [{ name: FILES, mountPath: "/paddock-files" }],
    }),
  ];
  const sidecars: typeof steps = [];
  let main: GroupContainers["main"] = {};
  for (const plan of plans) {
    const { container, settings } = plan;
    const { volumeMounts, seeds } = mounts.plan(container, settings);
    if (seeds.length > 0) {
      const pairs = seeds.flatMap(({ volume, from }) => [`/paddock-${volume}`, from]);
      const names = [...new Set(seeds.map(({ volume }) => volume))];
      const seedMounts = names.map((name) => ({ name, mountPath: `/paddock-${name}` }));
      steps.push(step(plan, `seed-${container}`, [SEED, "sh", ...pairs], { volumeMounts: seedMounts }));
    }
    const own = { volumeMounts, workingDir: plan.workdir };
    const rootFiles = { readOnlyRootFilesystem: settings.read_only };
    if (plan === mainPlan) main = { ...own, securityContext: rootFiles };
    else {
      const more = {
        ...own,
        restartPolicy: "Always",
        env: variablesOf(plan.env),
        resources: requirementsOf(params, settings),
        securityContext: { ...securityContext, ...rootFiles },
      };
      sidecars.push(step(plan, container, [`PATH=$PATH:/usr/bin:/bin; ${IDLE_LOOP}`], more));
    }
  }
  return { steps: [...steps, ...sidecars], main };
}
