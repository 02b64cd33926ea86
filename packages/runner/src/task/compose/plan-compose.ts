import { MAIN_SERVICE, type ParamPath, type ResolveOptions, type ServiceParams } from "@paddock/core";
import { networkPolicySchema, placeOf } from "@paddock/core/internal";
import type { RunSettings } from "../../run-context.js";
import { TaskError } from "../../task-error.js";
import type { TaskEnvironment } from "../load-task.js";
import { listNames } from "../select-tasks.js";
import { ComposeKey } from "./compose-file.js";
import { type MainPlan, planMain } from "./plan-main.js";
import { type Group, readGroup } from "./read-group.js";
import { TaskPaths } from "./task-paths.js";
import { ComposeVariables } from "./variables.js";

export interface ComposePlan<Task extends TaskEnvironment = TaskEnvironment> {
  /** The task, with those settings of main for which `task.toml` has a key too. */
  task: Task;
  main: MainPlan;
  /** Undefined if ordinary params say all that the file does. */
  services: Record<string, ServiceParams> | undefined;
  warnings: string[];
  /** The place in the file of a path in `services`. */
  locate(path: ParamPath): string;
}

type Settings = Pick<RunSettings, "provider" | "passedVariables" | "allowCompose">;

function describeUnset(names: readonly string[]): string {
  const way = "If the task needs one and you trust it, add --pass-env with its name";
  return `The Compose file reads variables that are not set, and so are empty: ${listNames(names)}. ${way}`;
}

/** An empty variable is a common cause of an error, and its message would not show that. */
function mentioningUnset(variables: ComposeVariables, read: () => Group): Group {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof TaskError) || variables.unset.length === 0) throw error;
    throw new TaskError(error.code, `${error.message}. ${describeUnset(variables.unset)}`);
  }
}

/** As in Harbor, the file's limits win over those of `task.toml`, and its working directory does not. */
function withSettingsOfMain<Task extends TaskEnvironment>(task: Task, main: MainPlan): Task {
  const own = task.config.environment;
  const environment = {
    ...own,
    cpus: main.cpu ?? own.cpus,
    memory_mb: main.memory_mb ?? own.memory_mb,
    workdir: own.workdir || main.workdir,
    healthcheck: main.healthcheck ?? own.healthcheck,
  };
  const offline = { setup: networkPolicySchema.parse("no-network"), run: undefined, verify: undefined };
  return { ...task, config: { ...task.config, environment, ...(main.isOffline && { network: offline }) } };
}

/** Whether any phase of any step does so in this sandbox. A separate verifier's policy applies only in its own. */
function restrictsNetwork(task: TaskEnvironment, role: ResolveOptions["role"]): boolean {
  return (task.steps.length > 0 ? task.steps : [task]).some(({ config: { network, separateVerifier } }) => {
    const verify = separateVerifier && role !== "verifier" ? undefined : network.verify;
    return [network.setup, network.run, verify].some((policy) => policy && policy.network_mode !== "public");
  });
}

/** Turns a task's Compose file into params. It reads the task's own files, and nothing else on the host. */
export function planCompose<Task extends TaskEnvironment>(
  task: Task,
  { provider, passedVariables, allowCompose }: Settings,
  role?: ResolveOptions["role"],
): ComposePlan<Task> | undefined {
  const file = task.composeFile;
  if (!file) return undefined;
  const top = new ComposeKey(file);
  const paths = new TaskPaths(file, task.environmentDir ?? file.dir);
  const variables = new ComposeVariables(top, task.config.environment, passedVariables, paths);
  const warnings: string[] = [];
  const warn = (message: string): void => void warnings.push(message);
  const group = mentioningUnset(variables, () =>
    readGroup(top, task.config, restrictsNetwork(task, role), { paths, variables, allowed: allowCompose, warn }),
  );
  const side = [...group.keys()].find((name) => name !== MAIN_SERVICE);
  if (side !== undefined && !provider.capabilities.services) {
    const problem = `${provider.id} cannot run services. Choose a provider that can, such as docker`;
    throw top.at("services", side).unsupported(problem);
  }
  const mainKey = top.at("services", MAIN_SERVICE);
  const main = planMain(group.get(MAIN_SERVICE) as ServiceParams, side === undefined, provider, mainKey);
  const needsServices = side !== undefined || Object.keys(main.service).length > 0;
  if (variables.unset.length > 0) warn(describeUnset(variables.unset));
  if (main.healthcheck && task.config.environment.healthcheck) {
    const problem = `${provider.id} cannot make this check beside that of task.toml. Keep one, or choose docker`;
    throw mainKey.at("healthcheck").unsupported(problem);
  }
  return {
    task: withSettingsOfMain(task, main),
    main,
    services: needsServices ? { ...Object.fromEntries(group), [MAIN_SERVICE]: main.service } : undefined,
    warnings,
    locate: (path) => placeOf(file, ["services", ...path]),
  };
}
