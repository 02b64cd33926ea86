import { paramError } from "@paddock/core/provider";
import { gatewayImageOf } from "./images.js";
import { startsWithGateway } from "./network/containers.js";
import type { Spec } from "./options.js";
import { checkServices } from "./services/check.js";
import { isGroup } from "./services/params.js";

const LEAST_CPU = 0.01;

function checkResources({ phases }: Spec): void {
  const all = Object.values(phases).map(({ resources }) => resources);
  for (const field of ["cpu", "memory_mb"] as const) {
    if (new Set(all.map((resources) => resources[field] === undefined)).size === 1) continue;
    const problem = "Kubernetes can change a running pod's limit, but cannot add or remove one";
    throw paramError("unsupported", ["resources", field], problem, "Set it for every phase");
  }
  if (all.some(({ cpu = LEAST_CPU }) => cpu < LEAST_CPU)) {
    throw paramError("invalid_spec", "resources.cpu", `kubernetes takes ${LEAST_CPU} or more`);
  }
}

export function check(spec: Spec): void {
  const { params } = spec;
  if (params.setup.dockerfile && !params.registry) {
    const hint = "Set registry to a repository that your Docker engine can push to and the cluster can pull from";
    throw paramError("unsupported", "setup.dockerfile", "a cluster builds no images", hint);
  }
  if (params.setup.image_startup === "command") {
    const problem = "a pod ends with its image's CMD, and nothing in it would notice its owner's death";
    throw paramError("unsupported", "setup.image_startup", problem, 'Use "entrypoint", and start the CMD with exec');
  }
  if (startsWithGateway(spec) && !gatewayImageOf(params) && !params.registry) {
    const problem = "a network policy and side services need the gateway's image";
    const hint = "Name an image that has node and nft, or set registry so that Paddock can build one";
    throw paramError("unsupported", "gateway_image", problem, hint);
  }
  checkResources(spec);
  if (isGroup(params)) checkServices(spec);
}
