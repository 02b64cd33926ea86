import { isIPv4 } from "node:net";
import type { UpdateSandboxNetworkSettings as Settings } from "@daytona/api-client";
import type { Container } from "@paddock/stand-in-kit";
import { Refusal } from "./refusal.js";

const MAX_ENTRIES = 10;

function entriesOf(list: string | undefined): string[] {
  return (list ?? "").split(",").filter(Boolean);
}

export function restricts({ networkBlockAll, networkAllowList, domainAllowList }: Settings): boolean {
  return Boolean(networkBlockAll || networkAllowList || domainAllowList);
}

/** What is left out of an update stays as it was, and an empty string clears a list. */
export function mergeSettings(stored: Settings, update: Settings): Settings {
  const merged = {
    networkBlockAll: update.networkBlockAll ?? stored.networkBlockAll ?? false,
    networkAllowList: (update.networkAllowList ?? stored.networkAllowList) || undefined,
    domainAllowList: (update.domainAllowList ?? stored.domainAllowList) || undefined,
  };
  if (Object.values(merged).filter(Boolean).length > 1) throw new Refusal(400, "Network settings exclude each other");
  const [cidrs, domains] = [entriesOf(merged.networkAllowList), entriesOf(merged.domainAllowList)];
  const badCidr = cidrs.find((cidr) => !/\/\d+$/.test(cidr) || !isIPv4(cidr.replace(/\/\d+$/, "")));
  if (badCidr) throw new Refusal(400, `Invalid network: ${badCidr}`);
  const badDomain = domains.find((domain) => !/^(\*\.)?([a-z0-9-]+\.)+[a-z]{2,}$/i.test(domain));
  if (badDomain) throw new Refusal(400, `Invalid domain: ${badDomain}`);
  if (cidrs.length + domains.length > MAX_ENTRIES) throw new Refusal(400, `An allow list takes ${MAX_ENTRIES} entries`);
  return merged;
}

/** No list means open. A wildcard is read the wider way, with its bare name. */
export function policyOf(settings: Settings): Parameters<Container["setNetworkPolicy"]>[0] {
  if (!restricts(settings)) return "public";
  if (settings.networkBlockAll) return "no-network";
  const domains = entriesOf(settings.domainAllowList).flatMap((domain) => [domain, domain.replace(/^\*\./, "")]);
  return { network_mode: "allowlist", allowed_hosts: [...new Set(domains), ...entriesOf(settings.networkAllowList)] };
}
