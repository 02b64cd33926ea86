import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import type { Provider } from "../contract/provider.js";
import { messageOf, PaddockError } from "../errors.js";
import { describeParams, paramsShape, shorthandsOf } from "./describe-params.js";
import { nearestName, parseStrict, unknownKeyMessage } from "./parse-strict.js";
import { expandVariables } from "./secrets.js";
import { fieldOf, flatten, isRecord, type Setting, valueAt } from "./settings.js";

export interface ParamsLayer {
  /** Shown in errors and as provenance, such as a file's path or `--env-params`. */
  name: string;
  params: unknown;
  /** A task's hints. They are untrusted, so their `${VAR}` stays text. */
  recipe?: boolean;
  /** More values to redact, such as those that the caller has expanded. */
  secrets?: readonly string[];
}

const MAX_DEPTH = 32;
export const GROUPS = ["setup", "evaluation_setup", "resources", "run_resources", "evaluation_resources"];

function mapStrings(value: unknown, convert: (text: string) => string, depth = 0): unknown {
  if (depth > MAX_DEPTH) throw new Error(`params nest deeper than ${MAX_DEPTH} levels`);
  if (typeof value === "string") return convert(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, convert, depth + 1));
  if (!isRecord(value)) return value;
  if (Object.hasOwn(value, "__proto__")) throw new Error('"__proto__" cannot be a key');
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapStrings(item, convert, depth + 1)]));
}

/** A null says nothing, as in the defaults that AgentCompass prints. */
function withoutNulls(params: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(params)
      .filter(([, value]) => value !== null && value !== undefined)
      .map(([key, value]) => [key, GROUPS.includes(key) && isRecord(value) ? withoutNulls(value) : value]),
  );
}

function asksForNothing(value: unknown): boolean {
  if (typeof value === "object" && value !== null) return Object.values(value).every((item) => item === null);
  return value === false || value === "";
}

function nearestField(provider: Provider, key: string): string | undefined {
  const fields = describeParams(provider).map(({ field }) => field);
  const lastPart = (field: string): string => field.slice(field.lastIndexOf(".") + 1);
  const names = [...Object.keys(paramsShape(provider)), ...fields.map(lastPart)];
  const nearest = nearestName(key, names);
  return fields.find((field) => field === nearest) ?? fields.find((field) => lastPart(field) === nearest) ?? nearest;
}

/** Validates one layer on its own, so that an error names it, and returns its settings in the shared spelling. */
export function normaliseLayer(
  provider: Provider,
  layer: ParamsLayer,
  readVariable: (name: string) => string | undefined,
): Setting[] {
  const fault = (message: string): PaddockError => new PaddockError("invalid_spec", `${layer.name}: ${message}`);
  if (!isRecord(layer.params)) throw fault('params must be an object, such as {"run_network_policy": "no-network"}');
  let params: Record<string, unknown>;
  try {
    const expand = (text: string): string => (layer.recipe ? text : expandVariables(text, readVariable));
    params = withoutNulls(mapStrings(layer.params, expand) as Record<string, unknown>);
  } catch (error) {
    throw fault(messageOf(error));
  }

  const shape = paramsShape(provider);
  const shorthands = new Map(Object.entries(shorthandsOf(provider)));
  const refused = new Map(Object.entries(provider.refusedOptions ?? {}));
  const canonical: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(params)) {
    if (Object.hasOwn(shape, key)) canonical[key] = value;
    else if (refused.has(key)) {
      if (asksForNothing(value)) continue;
      throw new PaddockError("unsupported", `${layer.name}: ${provider.id} refuses ${key}: ${refused.get(key)}`);
    } else if (key.includes(".")) throw fault(`${JSON.stringify(key)} is a path: write it as nested objects`);
    else if (!shorthands.has(key)) throw fault(unknownKeyMessage(key, nearestField(provider, key)));
  }

  const givenShape = Object.fromEntries(Object.keys(canonical).map((key) => [key, shape[key] as z.ZodType]));
  const parsed = parseStrict(z.strictObject(givenShape), canonical, layer.name);
  const settings = flatten(canonical);
  for (const [key, { field, schema }] of shorthands) {
    if (!Object.hasOwn(params, key)) continue;
    const path = field.split(".");
    const value = parseStrict(z.object({ [key]: schema }), params, layer.name)[key];
    if (value === undefined) continue;
    const earlier = settings.find((setting) => fieldOf(setting) === field);
    if (!earlier) settings.push({ path, value });
    else if (!isDeepStrictEqual(valueAt(parsed, path) ?? earlier.value, value)) {
      throw fault(`${key} contradicts ${field}. Keep one`);
    }
  }
  return settings;
}
