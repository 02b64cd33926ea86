import type { V1Container } from "@kubernetes/client-node";
import { REQUIREMENTS } from "@paddock/network-gateway";
import type { Params, Spec } from "../options.js";
import { literal } from "../pod/literal.js";
import type { PodPlan } from "../pod/manifest.js";
import { sideServicesOf } from "../services/params.js";
import GATE from "./gate.sh";

export type PodRole = "sidecar" | "carrier";

export const GATEWAY = "gateway";
/** The program runs through an exec, because a container's own stdout would be written to the node's disk. */
const IDLE = "trap exit TERM; sleep 2147483647 & wait";
const RESOURCES = { requests: { cpu: "20m", memory: "64Mi" }, limits: { cpu: "1", memory: "512Mi" } };

function plansRules({ phases }: Spec): boolean {
  return Object.values(phases).some(({ network }) => network.network_mode !== "public");
}

/** Side services need it to keep other pods away from their ports. */
export function startsWithGateway(spec: Spec): boolean {
  return spec.params.gateway_at_start || plansRules(spec) || sideServicesOf(spec.params).length > 0;
}

/** It shares only the network with the task's container, which can see neither its processes nor its files. */
export function gatewayContainer(params: Params, name: string, image: string, role: PodRole): V1Container {
  const add = role === "sidecar" ? [...REQUIREMENTS.sidecarCapabilities] : [];
  return {
    name,
    image,
    imagePullPolicy: params.image_pull_policy,
    command: ["/bin/sh", "-c", IDLE],
    securityContext: { runAsUser: 0, allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"], add } },
  };
}

/** The init containers of a pod that starts with a gateway. */
export function gatewayContainers({ params, phases }: Spec, { gatewayImage }: PodPlan): V1Container[] {
  if (!gatewayImage) return [];
  const container = { ...gatewayContainer(params, GATEWAY, gatewayImage, "sidecar"), resources: RESOURCES };
  // As an init container that keeps running, it starts before the task's container and ends with it.
  const sidecar = { ...container, restartPolicy: "Always" };
  if (phases.setup.network.network_mode === "public") return [sidecar];
  const command = ["/bin/sh", "-c", literal(GATE), "sh", String(params.owner_timeout_seconds)];
  return [sidecar, { ...container, name: "gate", command }];
}
