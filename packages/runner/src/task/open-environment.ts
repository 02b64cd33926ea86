import { realpath } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import {
  type EnvironmentSession,
  type NetworkPolicyInput,
  type OpenOptions,
  openSession,
  PaddockError,
  type ResolvedSpec,
  resolveSpec,
} from "@paddock/core";
import { networkPolicySchema, parseStrict, parseYaml } from "@paddock/core/internal";
import { stringify } from "smol-toml";
import { type RunOptions, settingsOf } from "../run-options.js";
import { asTaskError, type ComposeFile, loadComposeFile } from "./compose/compose-file.js";
import { planCompose } from "./compose/plan-compose.js";
import type { TaskEnvironment } from "./load-task.js";
import { parseTaskToml } from "./parse-task-toml.js";
import { recipeOf } from "./recipe.js";
import { findEntry } from "./task-files.js";
import type { Healthcheck } from "./task-schema.js";

const PHASE_PARAM = /^(run|verifier|evaluation)_/;

export interface OpenEnvironmentOptions
  extends Pick<RunOptions, "env" | "envParams" | "passEnv" | "allowCompose">,
    Pick<OpenOptions, "signal" | "onProgress"> {
  /** The `[environment]` table of a `task.toml`, without its health check. */
  environment?: Record<string, unknown>;
  /** Replaces the folder's `docker-compose.yaml`. `variables` are more that the file can read. */
  compose?: { name: string; text: string; variables?: Record<string, string> };
  /** The policies that the caller will switch to. */
  laterNetworkPolicies?: readonly NetworkPolicyInput[];
}

export interface OpenEnvironment {
  session: EnvironmentSession;
  /** Where the table or the Compose file wants commands to run, if either says. */
  workdir: string | undefined;
  /** A Compose file's check that the provider could not make. The caller has to. */
  healthcheck: Healthcheck | undefined;
  /** True if `envParams` or the Compose file chose the policy, which then replaces the later ones too. */
  isNetworkFixed: boolean;
}

async function composeFileOf(dir: string, given: OpenEnvironmentOptions["compose"]): Promise<ComposeFile | undefined> {
  if (!given) return loadComposeFile(dirname(dir), basename(dir));
  const path = join(dir, given.name);
  const realDir = await realpath(dir);
  return { ...(await parseYaml(given.text, path).catch(asTaskError)), path, taskDir: dirname(realDir), dir: realDir };
}

async function loadEnvironment(dir: string, options: OpenEnvironmentOptions): Promise<TaskEnvironment> {
  const config = parseTaskToml(stringify({ environment: options.environment ?? {} }), "The environment's settings");
  const changes = (options.laterNetworkPolicies ?? [])
    .map((policy) => parseStrict(networkPolicySchema, policy, "laterNetworkPolicies"))
    .filter((policy) => !isDeepStrictEqual(policy, config.network.setup));
  const [taskDir, folder] = [dirname(dir), basename(dir)];
  return {
    // The session never enters these phases. Naming the policies has the provider prepare for them, or refuse them.
    config: { ...config, network: { ...config.network, run: changes[0], verify: changes.at(-1) } },
    environmentDir: await findEntry(taskDir, folder),
    dockerfile: await findEntry(taskDir, `${folder}/Dockerfile`),
    composeFile: await composeFileOf(dir, options.compose),
    steps: [],
  };
}

function refusePhaseParams({ provenance }: ResolvedSpec): void {
  const [field] = Object.entries(provenance).find(([key, layer]) => PHASE_PARAM.test(key) && layer !== "default") ?? [];
  if (field === undefined) return;
  const message = `${field} would have no effect, because another tool runs the task's phases. Use network_policy, resources or env_variables`;
  throw new PaddockError("unsupported", message, { path: field.split(".") });
}

/**
 * Opens the sandbox that a task's `environment` folder describes, for another tool that runs the task itself. It
 * uploads nothing, and makes no folders.
 */
export async function openEnvironment(dir: string, options: OpenEnvironmentOptions = {}): Promise<OpenEnvironment> {
  const { environment, compose: givenCompose, laterNetworkPolicies, onProgress, ...runOptions } = options;
  const settings = await settingsOf({ ...runOptions, benchmark: dir, harness: "nop" });
  const { provider, userSpec } = settings;
  refusePhaseParams(userSpec);
  const passedVariables = new Map([...settings.passedVariables, ...Object.entries(givenCompose?.variables ?? {})]);
  const given = await loadEnvironment(resolve(dir), options);
  const compose = planCompose(given, { ...settings, passedVariables });
  for (const message of [...given.config.warnings, ...(compose?.warnings ?? [])])
    onProgress?.({ kind: "warning", message });

  const task = compose?.task ?? given;
  const isNetworkFixed = Boolean(compose?.main.isOffline) || userSpec.provenance.network_policy !== "default";
  const switches = !isNetworkFixed && task.config.network.run !== undefined;
  const spec = resolveSpec(provider, [
    recipeOf(task, provider.capabilities, settings.passedVariables, compose),
    { name: "the later policies", params: { lock_network_policy: !switches } },
    ...settings.layers,
  ]);
  const session = await openSession(provider, spec, { signal: options.signal, onProgress, needsRoot: true });
  const workdir = task.config.environment.workdir || undefined;
  return { session, workdir, healthcheck: compose?.main.healthcheck, isNetworkFixed };
}
