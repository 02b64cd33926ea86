import { z } from "zod";
import type { DroppedHint } from "../contract/environment.js";
import type { Provider, ProviderParams, SandboxSpec } from "../contract/provider.js";
import { PaddockError } from "../errors.js";
import { checkCapabilities } from "./check-capabilities.js";
import { paramsShape } from "./describe-params.js";
import { layersOfRole, type SandboxRole } from "./fresh-verifier.js";
import { type LayeredSetting, mergeLayers, type OverriddenHint } from "./merge-layers.js";
import { normaliseLayer, type ParamsLayer } from "./normalise-layer.js";
import { parseStrict } from "./parse-strict.js";
import { phasesOf } from "./phases.js";
import { createRedactor, isSecretName, REDACTED, redactError } from "./secrets.js";
import { fieldOf, flatten, isRecord, type Setting, unflatten } from "./settings.js";

export interface ResolvedSpec extends SandboxSpec {
  providerId: string;
  /** For each dotted field, the name of the layer that set it, or `default`. */
  provenance: Record<string, string>;
  /** The params as they may be printed or stored. */
  redactedParams: Record<string, unknown>;
  overriddenHints: OverriddenHint[];
  droppedHints: DroppedHint[];
  /** True when only a task asked for `storage_mb`. */
  storageIsHint: boolean;
  secrets: string[];
  redact(text: string): string;
}

export interface ResolveOptions {
  /** Where `${VAR}` is looked up; `process.env` by default. */
  hostEnv?: Readonly<Record<string, string | undefined>>;
  /** Resolves the params of one of the two sandboxes that a fresh verifier takes, as those of an ordinary session. */
  role?: SandboxRole;
}

const RESOLVED = Symbol.for("paddock.resolved-spec");

export function isResolvedSpec(value: unknown): value is ResolvedSpec {
  return isRecord(value) && RESOLVED in value;
}

function isStorage({ path }: Setting): boolean {
  return path.length === 2 && path[0]?.endsWith("resources") === true && path[1] === "storage_mb";
}

function droppedHintOf(provider: Provider, setting: LayeredSetting): DroppedHint | undefined {
  if (!setting.layer.recipe) return undefined;
  const field = fieldOf(setting);
  if (isStorage(setting) && !provider.capabilities.resources.includes("storage_mb")) {
    return { field, reason: `${provider.id} cannot limit storage` };
  }
  const hint = provider.droppableHints?.find((entry) => entry.field === field && entry.value === setting.value);
  return hint && { field, reason: hint.reason };
}

function isSecret(provider: Provider, { path: [group = "", key] }: Setting): boolean {
  if (group.endsWith("env_variables")) return isSecretName(key ?? "");
  return provider.options[group]?.meta()?.secret === true;
}

function redactValue(value: unknown, redact: (text: string) => string): unknown {
  return JSON.parse(JSON.stringify(value, (_key, item: unknown) => (typeof item === "string" ? redact(item) : item)));
}

/** Merges and validates layers, lowest first, with no regard to what the provider can enforce. */
export function mergeParams(
  provider: Provider,
  layers: readonly ParamsLayer[],
  { hostEnv = process.env, role }: ResolveOptions = {},
): ResolvedSpec {
  const secrets = layers.flatMap((layer) => layer.secrets ?? []);
  const readVariable = (name: string): string | undefined => {
    const value = Object.hasOwn(hostEnv, name) ? hostEnv[name] : undefined;
    if (value) secrets.push(value);
    return value;
  };
  try {
    const normalised = layers.map((layer) => ({ layer, settings: normaliseLayer(provider, layer, readVariable) }));
    const { settings, overriddenHints } = mergeLayers(provider, role ? layersOfRole(role, normalised) : normalised);
    const kept = settings.filter((setting) => !droppedHintOf(provider, setting));
    const schema = z.strictObject(paramsShape(provider));
    const params = parseStrict(schema, unflatten(kept), `the params of ${provider.id}`) as ProviderParams;

    const resolved = flatten(params);
    for (const setting of [...resolved, ...normalised.flatMap((layer) => layer.settings)]) {
      if (isSecret(provider, setting) && typeof setting.value === "string") secrets.push(setting.value);
    }
    const redact = createRedactor(secrets);
    const printable = (setting: Setting): unknown =>
      isSecret(provider, setting) || secrets.includes(setting.value as string)
        ? REDACTED
        : redactValue(setting.value, redact);
    const layerNames = new Map(kept.map((setting) => [fieldOf(setting), setting.layer.name]));
    const phases = phasesOf(params);
    const spec: ResolvedSpec = {
      providerId: provider.id,
      params,
      phases: role === "agent" ? { ...phases, verify: phases.run } : phases,
      provenance: Object.fromEntries(resolved.map(fieldOf).map((field) => [field, layerNames.get(field) ?? "default"])),
      redactedParams: unflatten(resolved.map((setting) => ({ ...setting, value: printable(setting) }))),
      overriddenHints: overriddenHints.map((entry) => ({
        ...entry,
        hint: printable({ path: entry.field.split("."), value: entry.hint }),
      })),
      droppedHints: settings.flatMap((setting) => droppedHintOf(provider, setting) ?? []),
      storageIsHint: kept.some(isStorage) && kept.filter(isStorage).every(({ layer }) => layer.recipe),
      secrets: [...new Set(secrets)],
      redact,
    };
    return Object.assign(spec, { [RESOLVED]: true });
  } catch (error) {
    throw redactError(error, createRedactor(secrets));
  }
}

export function checkSpec(provider: Provider, spec: ResolvedSpec): ResolvedSpec {
  try {
    checkCapabilities(provider, spec, spec.provenance);
    provider.check?.(spec);
    return spec;
  } catch (error) {
    throw redactError(error, spec.redact);
  }
}

/** Merges layers, lowest first, and checks every phase against the provider. Contacts nothing. */
export function resolveSpec(
  provider: Provider,
  layers: readonly ParamsLayer[],
  options?: ResolveOptions,
): ResolvedSpec {
  const spec = mergeParams(provider, layers, options);
  if (spec.params.evaluation_environment_mode !== "fresh") return checkSpec(provider, spec);
  for (const role of ["agent", "verifier"] as const) resolveSpec(provider, layers, { ...options, role });
  return spec;
}

/** Takes what the library's functions take as params: a spec that is resolved already, or one layer. */
export function toSpec(provider: Provider, params: unknown): ResolvedSpec {
  if (!isResolvedSpec(params)) return mergeParams(provider, [{ name: "params", params }]);
  if (params.providerId === provider.id) return params;
  throw new PaddockError("invalid_spec", `These params were resolved for ${params.providerId}, not ${provider.id}`);
}
