import {
  discoverProviders,
  isPaddockError,
  loadProvider,
  mergeParams,
  PaddockError,
  type ParamsLayer,
  type Provider,
  type ResolvedSpec,
  resolveSpec,
} from "@paddock/core";
import type { Command } from "commander";
import { INSTALL_DIR } from "../install-dir.js";
import { type ConfigFile, layersOf, readConfigFile } from "./config-file.js";
import { collect } from "./flag-values.js";
import { checkWithLines, isFileLayer, placeOf } from "./locate-fault.js";
import { readParamsFlag } from "./read-document.js";

export interface EnvironmentOptions {
  env?: string;
  envParams?: string[];
  config?: string[];
  keep?: boolean;
}

export interface SelectedEnvironment {
  provider: Provider;
  /** Lowest first. */
  layers: ParamsLayer[];
  configs: ConfigFile[];
  installedIds: string[];
}

export const KEEP_OPTION = ["--keep", "leave the sandbox for debugging, and say how to enter and remove it"] as const;

export function addEnvironmentOptions(command: Command, defaultEnv = "host_process"): Command {
  return command
    .option("--env <id>", `the provider (default: ${defaultEnv})`)
    .option("--env-params <json|@file>", "the provider's params, over all others; repeatable", collect)
    .option("--config <file>", "a YAML or JSON config file; repeatable, the last one highest", collect);
}

export function loadInstalledProvider(name: string): Promise<Provider> {
  return loadProvider(name, { installDir: INSTALL_DIR });
}

function loadConfiguredProvider(configs: readonly ConfigFile[]): Promise<Provider> {
  const config = configs.findLast(({ environment }) => environment?.id);
  return loadInstalledProvider(config?.environment?.id ?? "host_process").catch((error: unknown) => {
    if (!config || !isPaddockError(error, "provider_not_found")) throw error;
    throw new PaddockError(error.code, `${placeOf(config, "environment.id")}: environment.id: ${error.message}`);
  });
}

export async function selectEnvironment(options: EnvironmentOptions): Promise<SelectedEnvironment> {
  const installedIds = discoverProviders({ installDir: INSTALL_DIR }).providers.map(({ id }) => id);
  const configs = await Promise.all((options.config ?? []).map((path) => readConfigFile(path, installedIds)));
  const flagLayers = await Promise.all((options.envParams ?? []).map((text) => readParamsFlag("--env-params", text)));
  const provider = await (options.env === undefined
    ? loadConfiguredProvider(configs)
    : loadInstalledProvider(options.env));
  const layers = [
    ...configs.flatMap((config) => layersOf(config, { id: provider.id, installedIds })),
    ...flagLayers,
    ...(options.keep ? [{ name: "--keep", params: { keep: true } }] : []),
  ];
  // Only here are a file's lines known, so its faults are looked for before the command meets them.
  if (layers.some(isFileLayer)) checkWithLines(layers, (tried) => mergeParams(provider, tried));
  return { provider, layers, configs, installedIds };
}

/** Checks the params against what the provider can enforce. */
export function resolveEnvironment({ provider, layers }: SelectedEnvironment): ResolvedSpec {
  return checkWithLines(layers, (tried) => resolveSpec(provider, tried));
}

/** For a run, whose tasks may yet supply what the params only lack. */
export function refuseUnenforceable(environment: SelectedEnvironment): void {
  try {
    resolveEnvironment(environment);
  } catch (error) {
    if (!isPaddockError(error, "invalid_spec")) throw error;
  }
}
