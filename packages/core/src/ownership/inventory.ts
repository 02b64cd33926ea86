import { z } from "zod";
import type { Diagnosis, Inventory, Provider, ProviderResource } from "../contract/provider.js";
import { messageOf, PaddockError, toPaddockError } from "../errors.js";
import { parseStrict } from "../spec/parse-strict.js";
import { toSpec } from "../spec/resolve-spec.js";
import { redactError } from "../spec/secrets.js";
import { LABELS } from "./labels.js";
import { ownerPidOf, ownerState } from "./owner.js";

/** `orphaned`: its owner has died. `expired`: past its lifetime. `shared`: it has no owner, like a built image. */
export type OwnedState = "live" | "kept" | "orphaned" | "expired" | "shared";

export interface OwnedResource extends ProviderResource {
  state: OwnedState;
  sessionId: string | null;
  ownerPid: number | null;
  ownerHost: string | null;
  /** In ISO 8601. */
  createdAt: string | null;
  expiresAt: string | null;
}

export interface GarbageOptions {
  /** Reports what would be removed. */
  dryRun?: boolean;
  /** Also removes the images that Paddock built and that nothing uses. */
  images?: boolean;
}

const garbageOptionsSchema = z.strictObject({ dryRun: z.boolean().optional(), images: z.boolean().optional() });

export interface GarbageReport {
  removed: OwnedResource[];
  failures: { resource: OwnedResource; message: string }[];
}

function stateOf(labels: Record<string, string>): OwnedState {
  const owner = labels[LABELS.owner];
  if (!owner) return "shared";
  const isExpired = Date.now() > Number(labels[LABELS.expiresAt] || Number.NaN);
  if (labels[LABELS.kept]) return isExpired ? "expired" : "kept";
  const state = ownerState(owner);
  if (state === "dead") return "orphaned";
  return state === "unknown" && isExpired ? "expired" : "live";
}

function describe(resource: ProviderResource): OwnedResource {
  const { labels } = resource;
  const timeOf = (label: string): string | null => new Date(Number(labels[label] || Number.NaN)).toJSON();
  return {
    ...resource,
    state: stateOf(labels),
    sessionId: labels[LABELS.session] || null,
    ownerPid: ownerPidOf(labels[LABELS.owner] ?? ""),
    ownerHost: labels[LABELS.host] || null,
    createdAt: timeOf(LABELS.createdAt),
    expiresAt: timeOf(LABELS.expiresAt),
  };
}

function inventoryOf({ id, inventory }: Provider): Inventory {
  if (inventory) return inventory;
  throw new PaddockError("unsupported", `${id} cannot list what it has created`);
}

/** What Paddock has made on a provider and has not yet removed, whichever process made it. */
export async function listOwned(provider: Provider, params: unknown = {}): Promise<OwnedResource[]> {
  const spec = toSpec(provider, params);
  try {
    const resources = await inventoryOf(provider).list(spec.params);
    return resources.filter(({ labels }) => labels[LABELS.managed] === "true").map(describe);
  } catch (error) {
    throw redactError(
      toPaddockError(error, "provider_error", `${provider.id} could not list its sandboxes`),
      spec.redact,
    );
  }
}

/** Removes what is orphaned, expired, or shared and unused. One failure does not stop the others. */
export async function collectGarbage(
  provider: Provider,
  params: unknown = {},
  options: GarbageOptions = {},
): Promise<GarbageReport> {
  const { dryRun, images } = parseStrict(garbageOptionsSchema, options, "The options of collectGarbage");
  const spec = toSpec(provider, params);
  const report: GarbageReport = { removed: [], failures: [] };
  for (const resource of await listOwned(provider, spec)) {
    const { state, kind } = resource;
    if (state === "live" || state === "kept" || (state === "shared" && kind === "image" && !images)) continue;
    try {
      if (dryRun || (await inventoryOf(provider).remove(resource, spec.params))) report.removed.push(resource);
    } catch (error) {
      report.failures.push({ resource, message: spec.redact(messageOf(error)) });
    }
  }
  return report;
}

/** What works on a provider, what is missing, and how to get it. */
export async function diagnoseProvider(provider: Provider, params: unknown = {}): Promise<Diagnosis[]> {
  const spec = toSpec(provider, params);
  if (!provider.diagnose) return [{ subject: "package", status: "ok", detail: "It loads, and offers no other checks" }];
  try {
    const diagnoses = await provider.diagnose(spec.params);
    return diagnoses.map((diagnosis) => ({ ...diagnosis, detail: spec.redact(diagnosis.detail) }));
  } catch (error) {
    return [{ subject: "provider", status: "failed", detail: spec.redact(messageOf(error)) }];
  }
}
