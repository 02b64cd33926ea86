import { isDeepStrictEqual } from "node:util";
import type { DroppedHint, ParamsLayer, ResolvedSpec } from "@paddock/core";
import type { Difference } from "../output/records.js";
import type { ScriptFolder } from "../task/load-scripts.js";
import { RECIPE_LAYER } from "../task/recipe.js";

/** The params that a task could have set, and that bear on a score. */
const TASK_FIELD = /network_policy$|^(run_|evaluation_)?resources\.|^setup\.(image|dockerfile)$/;

function valueAt(params: unknown, field: string): unknown {
  return field.split(".").reduce((value, key) => (value as Record<string, unknown> | undefined)?.[key], params) ?? null;
}

export function paramDifferences(recipe: ParamsLayer, spec: ResolvedSpec): Difference[] {
  const differenceAt = (field: string, task: unknown, layer: string): Difference => ({
    field,
    task,
    used: valueAt(spec.redactedParams, field),
    reason: `set by ${layer}`,
  });
  const replaced = spec.overriddenHints.map(({ field, hint, layer }) => differenceAt(field, hint, layer));
  const added = Object.entries(spec.provenance)
    .filter(([field, layer]) => TASK_FIELD.test(field) && layer !== "default" && layer !== RECIPE_LAYER)
    .filter(([field]) => valueAt(recipe.params, field) === null)
    .map(([field, layer]) => {
      const inherited = field.endsWith("_network_policy") ? valueAt(recipe.params, "network_policy") : null;
      return differenceAt(field, inherited, layer);
    });
  return [...replaced, ...added].filter(({ task, used }) => !isDeepStrictEqual(task, used));
}

export function droppedDifferences(recipe: ParamsLayer, hints: readonly DroppedHint[]): Difference[] {
  return hints.map(({ field, reason }) => ({ field, task: valueAt(recipe.params, field), used: null, reason }));
}

export function ofVerifier(differences: readonly Difference[]): Difference[] {
  return differences.map((difference) => ({ ...difference, field: `verifier.environment.${difference.field}` }));
}

export function scriptDifferences(folder: string, scripts: ScriptFolder | undefined): Difference[] {
  return [...(scripts?.repaired.keys() ?? [])].map((name) => ({
    field: `${folder}/${name}`,
    task: "CRLF or a byte-order mark",
    used: "LF and no byte-order mark",
    reason: "a shell cannot run it as it was saved",
  }));
}
