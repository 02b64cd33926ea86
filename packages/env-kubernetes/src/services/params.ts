import { MAIN_SERVICE, type ServiceParams } from "@paddock/core/provider";
import type { Params } from "../options.js";

export function isGroup({ setup }: Params): boolean {
  return Object.keys(setup.services ?? {}).length > 0;
}

export function sideServicesOf({ setup }: Params): [string, ServiceParams][] {
  return Object.entries(setup.services ?? {}).filter(([name]) => name !== MAIN_SERVICE);
}

/** All of a pod runs on one node, so one service's platform is that of all. */
export function platformOf({ platform, setup }: Params): string | undefined {
  return platform ?? Object.values(setup.services ?? {}).find((service) => service.platform)?.platform;
}
