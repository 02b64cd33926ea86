import { MAIN_SERVICE, type ServiceParams } from "@paddock/core";
import { MAX_SERVICES, parseStrict, placeOf } from "@paddock/core/internal";
import type { TaskConfig } from "../parse-task-toml.js";
import { asTaskError, type ComposeKey } from "./compose-file.js";
import { type ComposeDocument, type ComposeService, composeSchema } from "./compose-schema.js";
import { expandDocument } from "./expand-document.js";
import { LOG_VOLUMES } from "./log-folders.js";
import { sharedLoopback } from "./networks.js";
import type { ServiceContext } from "./service-context.js";
import { serviceParamsOf, withoutEmptyFields } from "./service-params.js";
import { sourcesOf } from "./source.js";
import { isMap } from "./value-schemas.js";

/** Every service with all of its settings, main included. */
export type Group = Map<string, ServiceParams>;

function parseDocument(top: ComposeKey, { variables }: Pick<ServiceContext, "variables">): ComposeDocument {
  const value = expandDocument(top, variables);
  const main = isMap(value) && isMap(value.services) ? value.services[MAIN_SERVICE] : undefined;
  // Any other key without a value says nothing, but this one removes Harbor's sleeping command.
  if (isMap(main) && main.command === null) main.command = [];
  try {
    return parseStrict(composeSchema, value, (path) => placeOf(top.file, path));
  } catch (error) {
    return asTaskError(error);
  }
}

/** Harbor activates no profile, so a service that has one does not start. */
function startedServices(document: ComposeDocument, top: ComposeKey): Map<string, ComposeService> {
  const all = Object.entries({ [MAIN_SERVICE]: {} as ComposeService, ...document.services });
  const services = new Map(all.filter(([, { profiles }]) => !profiles?.length));
  if (!services.has(MAIN_SERVICE)) throw top.at("services", MAIN_SERVICE, "profiles").invalid("main must always start");
  if (services.size > MAX_SERVICES) throw top.at("services").invalid(`has more than the limit of ${MAX_SERVICES}`);
  return services;
}

/** A log folder needs a volume only if it is also mounted somewhere else than at its own place in main. */
function shareLogFolders(group: Group): void {
  const main = group.get(MAIN_SERVICE) as ServiceParams;
  for (const { source, target } of LOG_VOLUMES) {
    const isThis = (mount: NonNullable<ServiceParams["mounts"]>[number]): boolean =>
      mount.type === "volume" && mount.source === source;
    main.mounts = main.mounts?.filter((mount) => !(isThis(mount) && mount.target === target));
    if (![...group.values()].some(({ mounts }) => mounts?.some(isThis))) continue;
    main.mounts = [
      ...(main.mounts ?? []).filter((mount) => mount.target !== target),
      { type: "volume", source, target },
    ];
  }
}

/** Reads the file on top of the base that Harbor gives it. */
export function readGroup(
  top: ComposeKey,
  { environment }: TaskConfig,
  isRestricted: boolean,
  shared: Pick<ServiceContext, "paths" | "variables" | "allowed" | "warn">,
): Group {
  const document = parseDocument(top, shared);
  const services = startedServices(document, top);
  const contexts = [...services].map(
    ([name, service]): ServiceContext => ({
      ...shared,
      name,
      service,
      key: top.at("services", name),
      document,
      services,
    }),
  );
  const group: Group = new Map(contexts.map((context) => [context.name, serviceParamsOf(context)]));
  const sources = sourcesOf(contexts, environment.docker_image);
  const owners = isRestricted ? sharedLoopback(services) : new Map<string, string>();
  shareLogFolders(group);
  for (const [name, params] of group) {
    const loopback = owners.has(name) && { network_of: owners.get(name), networks: undefined };
    group.set(name, withoutEmptyFields({ ...sources.get(name), ...params, ...loopback }));
  }
  return group;
}
