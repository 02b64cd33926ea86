import {
  isPaddockError,
  type NetworkPolicy,
  PaddockError,
  type ParamsLayer,
  policyCovers,
  type ResolvedSpec,
  type ResolveOptions,
  resolveSpec,
} from "@paddock/core";
import type { Agent } from "../harness/agent.js";
import type { Difference } from "../output/records.js";
import type { RunSettings } from "../run-context.js";
import type { Task } from "../task/load-task.js";
import { RECIPE_LAYER, recipeOf } from "../task/recipe.js";
import { asVerifierTask, imageHoldsTests, refuseArtifactOverTests } from "../task/verifier-task.js";
import { TaskError } from "../task-error.js";
import { ofVerifier, paramDifferences, scriptDifferences } from "./differences.js";
import { lifetimeSecondsFor } from "./lifetime.js";

export interface SandboxPlan {
  task: Task;
  recipe: ParamsLayer;
  spec: ResolvedSpec;
  /** The same params under more layers. */
  specWith(...layers: ParamsLayer[]): ResolvedSpec;
}

export interface AttemptPlan extends SandboxPlan {
  agent: Agent;
  /** Set where the verifier gets a sandbox of its own. */
  verifier: SandboxPlan | undefined;
  differences: Difference[];
  warnings: string[];
}

function refuseUsers({ config: { agent, verifier } }: Task, providerId: string): void {
  const users = {
    "agent.user": agent.user,
    "verifier.user": verifier.user,
    "verifier.collect.user": verifier.collect.find(({ user }) => user !== undefined)?.user,
  };
  for (const [field, user] of Object.entries(users)) {
    if (user === undefined) continue;
    const message = `${field} (from task.toml): ${providerId} cannot switch users. Choose a provider that can`;
    throw new TaskError("unsupported", message);
  }
}

function widerVerifyWarnings(run: NetworkPolicy, verify: NetworkPolicy, endsProcesses: boolean): string[] {
  if (policyCovers(run, verify)) return [];
  const policies = `The verify policy (${verify.network_mode}) is wider than the run policy (${run.network_mode})`;
  return endsProcesses
    ? [`${policies}: code of the agent's that the tests run can use it. Narrow verifier_network_policy`]
    : [`${policies}: what the agent leaves can use it. Narrow verifier_network_policy, or add --kill-agent-processes`];
}

function planSandbox(task: Task, settings: RunSettings, role: ResolveOptions["role"]): SandboxPlan {
  const recipe = recipeOf(task, settings.provider.capabilities, settings.passedVariables);
  const lifetime = {
    name: "the task's time-outs",
    params: { lifetime_seconds: lifetimeSecondsFor(task.config, settings) },
  };
  const layers = [recipe, lifetime, ...settings.layers];
  const specWith = (...more: ParamsLayer[]): ResolvedSpec =>
    resolveSpec(settings.provider, [...layers, ...more], { role });
  return { task, recipe, spec: specWith(), specWith };
}

function planFreshVerifier(task: Task, settings: RunSettings): SandboxPlan {
  try {
    const plan = planSandbox(asVerifierTask(task), settings, "verifier");
    const { provenance } = plan.spec;
    const hasTasksImage = [provenance["setup.image"], provenance["setup.dockerfile"]].includes(RECIPE_LAYER);
    return hasTasksImage && imageHoldsTests(task) ? { ...plan, task: { ...plan.task, tests: undefined } } : plan;
  } catch (error) {
    if (!isPaddockError(error)) throw error;
    throw new PaddockError(error.code, `The fresh verifier: ${error.message}`, { cause: error });
  }
}

/** Checks a task against the harness and the provider, and resolves its params. Creates and contacts nothing. */
export async function planAttempt(task: Task, attempt: number, settings: RunSettings): Promise<AttemptPlan> {
  const { provider, userSpec, harness, model, passedVariables } = settings;
  const tasksMode = task.config.separateVerifier ? "fresh" : "reuse";
  const mode = userSpec.params.evaluation_environment_mode ?? tasksMode;
  const plan = planSandbox(task, settings, mode === "fresh" ? "agent" : undefined);
  const verifier = mode === "fresh" ? planFreshVerifier(task, settings) : undefined;
  if (verifier) for (const { source } of task.config.artifacts) refuseArtifactOverTests(task, source);
  else if (!task.tests) {
    const message = `${task.dir} keeps its tests in the verifier's image. Remove evaluation_environment_mode "reuse"`;
    throw new TaskError("unsupported", message);
  }
  if (!provider.capabilities.users) refuseUsers(task, provider.id);
  const agent = await harness.createAgent({ task, attempt, model, passedVariables });

  const field = "evaluation_environment_mode";
  const differences = [
    ...(mode === tasksMode
      ? []
      : [{ field, task: tasksMode, used: mode, reason: `set by ${userSpec.provenance[field]}` }]),
    ...paramDifferences(plan.recipe, plan.spec),
    ...(verifier ? ofVerifier(paramDifferences(verifier.recipe, verifier.spec)) : []),
    ...scriptDifferences("tests", (verifier ?? plan).task.tests),
    ...scriptDifferences("solution", agent.scripts),
  ];
  const policies = [plan.spec.phases.run.network, (verifier ?? plan).spec.phases.verify.network] as const;
  const warnings = widerVerifyWarnings(...policies, Boolean(verifier) || settings.killAgentProcesses);
  if (verifier && tasksMode === "reuse" && task.config.artifacts.length === 0) {
    warnings.push(
      "The task declares no artifacts, so a fresh verifier sees none of the agent's work but /logs/artifacts",
    );
  }
  return { ...plan, agent, verifier, differences, warnings };
}
