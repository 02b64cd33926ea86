import {
  type CreateContext,
  findCopySources,
  type ImageConfig,
  MAIN_SERVICE,
  memberNameOf,
  paramError,
  planMembers,
  type Resources,
  requireAwaitedHealthcheck,
  type ServiceParams,
  type ServicesParams,
  StartOrder,
  serviceConfigOf,
  serviceFailure,
} from "@paddock/core/provider";
import { type Image, resolveImage } from "../images.js";
import type { Params } from "../options.js";
import { MAIN } from "../pod/manifest.js";
import type { MainPlan } from "../pod/plan.js";
import { type GroupContainers, groupContainers } from "./containers.js";
import { PodMounts } from "./mounts.js";

export interface ServicePlan {
  name: string;
  /** Its name in the pod, which has stricter rules. */
  container: string;
  settings: ServiceParams;
  image: Image;
  /** The image's, with the service's own entry point and health check. */
  config: ImageConfig;
  env: Record<string, string>;
  user: string | undefined;
  workdir: string;
}

export interface GroupPlan {
  /** Each comes after those that it depends on. */
  services: ServicePlan[];
  order: StartOrder;
  steps: GroupContainers["steps"];
  copies: PodMounts["copies"];
  pod: MainPlan;
  /** Main's limits. */
  resources: Resources;
  defaultWorkdir: string;
}

async function planService(params: Params, context: CreateContext, name: string, index: number): Promise<ServicePlan> {
  const isMain = name === MAIN_SERVICE;
  const image = await resolveImage(params, context, name).catch(async (error: unknown) => {
    throw isMain || context.signal.aborted ? error : await serviceFailure(name, error);
  });
  const skipsImage = isMain && params.setup.image_startup === "none";
  const settings = {
    ...(skipsImage && { entrypoint: [], healthcheck: false as const }),
    ...params.setup.services?.[name],
  };
  const config = serviceConfigOf(image.config ?? {}, settings);
  return {
    ...{ name, container: isMain ? MAIN : `service-${index}`, settings, image, config },
    env: isMain ? params.env_variables : (settings.env ?? {}),
    user: settings.user ?? (config.User || undefined),
    workdir: settings.workdir ?? (config.WorkingDir || "/"),
  };
}

/** The second program to take a port would fail, perhaps only while the agent works. Only declared ports can be known. */
function refuseSharedPorts(services: ServicesParams, plans: readonly ServicePlan[], order: StartOrder): void {
  const owners = new Map<string, string>();
  for (const { name, config } of plans.filter((plan) => !order.isAwaited(plan.name, "completed"))) {
    for (const port of Object.keys(config.ExposedPorts ?? {})) {
      const other = owners.get(port) ?? name;
      owners.set(port, other);
      if (memberNameOf(services, other) === memberNameOf(services, name)) continue;
      const problem = `its image exposes ${port}, as that of ${other} does, and the services of a pod share their ports`;
      const hint = `If only one listens there, give ${name} the network of ${other}. Otherwise choose docker`;
      throw paramError("unsupported", ["setup", "services", name], problem, hint, { service: name });
    }
  }
}

/** The kubelet adds up the files of all containers and volumes, and would end the pod for those of a side service. */
function resourcesOf(context: CreateContext, hasOthersFiles: boolean): Resources {
  const { storage_mb, ...rest } = context.resources;
  if (storage_mb === undefined || !hasOthersFiles) return context.resources;
  const [field, reason] = [
    "resources.storage_mb",
    "in a pod, it would count the files of volumes and side services too",
  ];
  if (!context.storageIsHint) throw paramError("unsupported", field, reason, "Remove it");
  context.dropHint({ field, reason });
  return rest;
}

export async function planGroup(params: Params, context: CreateContext): Promise<GroupPlan> {
  const { services = {} } = params.setup;
  const order = new StartOrder(services, context.signal);
  const hasOthersFiles = order.names.size > 1 || Boolean(services[MAIN_SERVICE]?.mounts?.length);
  const resources = resourcesOf(context, hasOthersFiles);
  const mounts = new PodMounts(await findCopySources(services));
  const plans = await Promise.all([...order.names].map((name, index) => planService(params, context, name, index)));
  for (const { name, config } of plans) requireAwaitedHealthcheck(order, name, config);
  refuseSharedPorts(services, plans, order);
  if (planMembers(services).length > 1) {
    const message = "The services run in one pod, so they share their ports and their loopback";
    context.reportProgress({ kind: "warning", message });
  }
  const { steps, main } = groupContainers(params, plans, mounts);
  const { image, user, settings } = plans.find(({ name }) => name === MAIN_SERVICE) as ServicePlan;
  const initContainers = steps.map(({ container }) => container);
  const group = { hostname: settings.hostname ?? MAIN, initContainers, volumes: mounts.volumes, main };
  return {
    ...{ services: plans, order, steps, copies: mounts.copies, resources },
    pod: { image, runsEntrypoint: false, runsAsRoot: true, user, group },
    defaultWorkdir: image.config?.WorkingDir || "/",
  };
}
