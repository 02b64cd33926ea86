import { discoverProviders, loadProvider, type ParamsLayer, type Provider } from "@paddock/core";
import type { Command } from "commander";
import { INSTALL_DIR } from "../install-dir.js";
import { type ConfigFile, layersOf, readConfigFile } from "./config-file.js";
import { collect } from "./flag-values.js";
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

export async function selectEnvironment(options: EnvironmentOptions): Promise<SelectedEnvironment> {
  const installedIds = discoverProviders({ installDir: INSTALL_DIR }).providers.map(({ id }) => id);
  const configs = await Promise.all((options.config ?? []).map((path) => readConfigFile(path, installedIds)));
  const flagLayers = await Promise.all((options.envParams ?? []).map((text) => readParamsFlag("--env-params", text)));
  const configuredId = configs.findLast(({ environment }) => environment?.id)?.environment?.id;
  const provider = await loadInstalledProvider(options.env ?? configuredId ?? "host_process");
  const layers = [
    ...configs.flatMap((config) => layersOf(config, { id: provider.id, installedIds })),
    ...flagLayers,
    ...(options.keep ? [{ name: "--keep", params: { keep: true } }] : []),
  ];
  return { provider, layers, configs, installedIds };
}
