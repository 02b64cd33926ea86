import { isIP } from "node:net";
import { domainToASCII } from "node:url";
import ipaddr from "ipaddr.js";
import { z } from "zod";
import type { AllowlistEntryKind, NetworkMode, NetworkPolicy } from "../contract/environment.js";

const MAX_ALLOWED_HOSTS = 4096;
const MAX_NAME_LENGTH = 253;
const NAME_LABEL = /^[a-z0-9_](?:[a-z0-9_-]{0,61}[a-z0-9_])?$/;

type Range = [ipaddr.IPv4 | ipaddr.IPv6, number];

function normaliseAddress(text: string): string {
  const address = ipaddr.parse(text);
  return address instanceof ipaddr.IPv6 ? address.toRFC5952String() : address.toString();
}

function normaliseRange(address: string, prefix: string): string {
  const family = isIP(address) === 4 ? ipaddr.IPv4 : ipaddr.IPv6;
  const range = `${address}/${prefix}`;
  if (!/^\d+$/.test(prefix) || !family.isValidCIDR(range)) throw new Error("has no valid prefix length");
  const network = `${normaliseAddress(family.networkAddressFromCIDR(range).toString())}/${Number(prefix)}`;
  if (!network.startsWith(`${normaliseAddress(address)}/`)) {
    throw new Error(`has bits past its prefix: write "${address}" for the address or "${network}" for the range`);
  }
  return network;
}

function normaliseEntry(typed: string): string {
  const entry = typed.trim().toLowerCase();
  const [address = "", ...afterSlash] = entry.split("/");
  if (isIP(address) && !address.includes("%")) {
    return afterSlash.length > 0 ? normaliseRange(address, afterSlash.join("/")) : normaliseAddress(address);
  }
  if (/[:/]/.test(entry)) {
    const url = entry.includes("://") ? entry : `http://${entry}`;
    const host = URL.canParse(url) ? new URL(url).hostname.replace(/^\[|\]$/g, "") : "";
    throw new Error(`has a scheme, a port or a path, and a rule covers a whole host${host && `: write "${host}"`}`);
  }
  const wildcard = entry.startsWith("*.") ? "*." : "";
  const written = entry.slice(wildcard.length).replace(/\.$/, "");
  // The URL parser would cut a name at these characters instead of refusing it.
  const name = /[\s?#@%\\]/.test(written) ? "" : domainToASCII(written);
  if (name.length > MAX_NAME_LENGTH || isIP(name) || !name.split(".").every((label) => NAME_LABEL.test(label))) {
    throw new Error("is not a name, *.name, an address or a CIDR");
  }
  return wildcard + name;
}

const entrySchema = z.string().transform((entry, context) => {
  try {
    return normaliseEntry(entry);
  } catch (error) {
    context.addIssue(`${JSON.stringify(entry.slice(0, MAX_NAME_LENGTH))} ${(error as Error).message}`);
    return z.NEVER;
  }
});

const modeSchema = z.enum(["public", "no-network", "allowlist"]);

const policyObjectSchema = z
  .strictObject({
    network_mode: modeSchema,
    allowed_hosts: z.array(entrySchema).max(MAX_ALLOWED_HOSTS).readonly().nullish(),
  })
  .refine((policy) => policy.network_mode === "allowlist" || !policy.allowed_hosts?.length, {
    path: ["allowed_hosts"],
    message: 'needs "network_mode": "allowlist"',
  });

export const networkPolicySchema = z
  .union([
    z.string().meta({ enum: modeSchema.options }).pipe(modeSchema) as z.ZodType<NetworkMode, NetworkMode>,
    policyObjectSchema,
  ])
  .transform(
    (policy): NetworkPolicy =>
      typeof policy === "string"
        ? { network_mode: policy, allowed_hosts: [] }
        : { network_mode: policy.network_mode, allowed_hosts: [...new Set(policy.allowed_hosts)] },
  )
  .meta({ typeName: "policy" });

/** The kind of an entry in normal form. */
export function allowlistEntryKind(entry: string): AllowlistEntryKind {
  if (entry.startsWith("*.")) return "wildcard";
  if (entry.includes("/")) return entry.includes(":") ? "ipv6-cidr" : "ipv4-cidr";
  return isIP(entry) === 0 ? "name" : isIP(entry) === 4 ? "ipv4" : "ipv6";
}

function rangeOf(entry: string): Range | undefined {
  if (entry.includes("/")) return ipaddr.parseCIDR(entry);
  return isIP(entry) ? [ipaddr.parse(entry), isIP(entry) === 4 ? 32 : 128] : undefined;
}

function entryCovers(outer: string, inner: string): boolean {
  const [outerRange, innerRange] = [rangeOf(outer), rangeOf(inner)];
  if (!outerRange && !innerRange) return outer === inner || (outer.startsWith("*.") && inner.endsWith(outer.slice(1)));
  if (!outerRange || !innerRange || outerRange[0].kind() !== innerRange[0].kind()) return false;
  return outerRange[1] <= innerRange[1] && innerRange[0].match(outerRange);
}

/** Whether `outer` allows everything that `inner` does. */
export function policyCovers(outer: NetworkPolicy, inner: NetworkPolicy): boolean {
  if (outer.network_mode === "public") return true;
  if (inner.network_mode === "public") return false;
  return inner.allowed_hosts.every((entry) => outer.allowed_hosts.some((rule) => entryCovers(rule, entry)));
}
