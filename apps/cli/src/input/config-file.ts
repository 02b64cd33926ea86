import { nearestName, PaddockError, type ParamsLayer, parseStrict } from "@paddock/core";
import { z } from "zod";
import { printNote } from "../output/print.js";
import { readDocument } from "./read-document.js";

const paramsSchema = z.record(z.string(), z.unknown());

/** The layout is that of AgentCompass's files. A key with nothing after it is null in YAML, and says nothing. */
export const configSchema = z.strictObject({
  $schema: z.string().optional(),
  environment: z.strictObject({ id: z.string().min(1).optional(), params: paramsSchema.nullish() }).nullish(),
  environments: z.record(z.string(), paramsSchema.nullable()).nullish(),
  execution: z.strictObject({ task_concurrency: z.int().positive().nullish() }).nullish(),
  runtime: z
    .strictObject({
      provider_limits: z.record(z.string(), z.int().positive()).nullish(),
      env_open_qps: z.record(z.string(), z.number().nonnegative()).nullish(),
    })
    .nullish(),
});

export type ConfigFile = z.output<typeof configSchema> & { path: string };

export async function readConfigFile(path: string, installedIds: readonly string[]): Promise<ConfigFile> {
  const document = (await readDocument(path)) ?? {};
  const misplaced = installedIds.find((id) => Object.hasOwn(document, id));
  if (misplaced) throw new PaddockError("invalid_spec", `${path}: move the section ${misplaced} under "environments"`);
  return { ...parseStrict(configSchema, document, path), path };
}

/**
 * A provider's entry in a table by id. A file may serve providers that are not installed here, but where it has no entry
 * for the selected one, an unknown id may be a misspelling that would drop a policy.
 */
export function entryFor<T>(
  table: Record<string, T> | null | undefined,
  where: string,
  { id, installedIds }: { id: string; installedIds: readonly string[] },
): T | undefined {
  const unknown = Object.keys(table ?? {}).find((key) => key !== id && !installedIds.includes(key));
  const entry = table && Object.hasOwn(table, id) ? table[id] : undefined;
  if (unknown === undefined) return entry;
  const fault = `${where}: no provider has the id "${unknown}"`;
  if (entry === undefined) {
    const nearest = nearestName(unknown, [id, ...installedIds]);
    throw new PaddockError(
      "invalid_spec",
      `${fault}; the nearest is "${nearest}". Correct it, or add an entry for ${id}`,
    );
  }
  printNote(`warning: ${fault}`);
  return entry;
}

/** Lowest first: a provider's own section is more specific than `environment.params`. */
export function layersOf(config: ConfigFile, ids: { id: string; installedIds: readonly string[] }): ParamsLayer[] {
  const { path, environment, environments } = config;
  return [
    { name: `${path} (environment.params)`, params: environment?.params },
    { name: `${path} (environments.${ids.id})`, params: entryFor(environments, `${path}: environments`, ids) },
  ].filter(({ params }) => params);
}
