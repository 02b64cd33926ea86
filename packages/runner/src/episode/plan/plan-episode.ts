import {
  isPaddockError,
  mergeParams,
  type NetworkPolicy,
  type ParamsLayer,
  type ResolvedSpec,
  type ResolveOptions,
  resolveSpec,
} from "@paddock/core";
import { policyCovers, withContext } from "@paddock/core/internal";
import type { Agent } from "../../harness/agent.js";
import { unsupportedToolWarnings } from "../../harness/agent-tools.js";
import { layersToReach } from "../../model/direct-policy.js";
import type { Difference, ScoreWarning } from "../../output/records.js";
import type { RunSettings } from "../../run-context.js";
import { planCompose } from "../../task/compose/plan-compose.js";
import type { Task } from "../../task/load-task.js";
import { RECIPE_LAYER, recipeOf } from "../../task/recipe.js";
import type { TaskFile } from "../../task/scan-task.js";
import { asVerifierTask, imageHoldsTests, refuseArtifactOverTests } from "../../task/verifier-task.js";
import { TaskError } from "../../task-error.js";
import { lineEndingDifferences, ofVerifier, paramDifferences } from "./differences.js";
import { lfsWarnings, lineEndingWarnings } from "./file-warnings.js";
import { joinSteps } from "./join-steps.js";
import { lifetimeSecondsFor } from "./lifetime.js";
import { refuseUnknownServices } from "./refuse-unknown-services.js";
import { scaleTimeouts } from "./scale-timeouts.js";

export interface SandboxPlan {
  task: Task;
  recipe: ParamsLayer;
  spec: ResolvedSpec;
  /** The user's `setup.workdir`, which applies only if the task's own image names no WORKDIR. */
  fallbackWorkdir: string | undefined;
  composeWarnings: string[];
  /** Resolves the same params with further layers on top. */
  specWith(...layers: ParamsLayer[]): ResolvedSpec;
}

export interface AttemptPlan extends SandboxPlan {
  agent: Agent;
  /** Set where the verifier gets a sandbox of its own. */
  verifier: SandboxPlan | undefined;
  differences: Difference[];
  warnings: string[];
  scoreWarnings: ScoreWarning[];
  /** Each step, planned as if it were the whole task. The plan above them opens the sandbox and sets the agent up. */
  steps: AttemptPlan[];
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
    ? [`${policies}: if the tests run the agent's code, that code can use it. Narrow verifier_network_policy`]
    : [
        `${policies}: processes that the agent leaves running can use it. Narrow verifier_network_policy, or add --kill-agent-processes`,
      ];
}

function hasTasksImage({ provenance }: ResolvedSpec): boolean {
  return [provenance["setup.image"], provenance["setup.dockerfile"]].includes(RECIPE_LAYER);
}

function planSandbox(given: Task, settings: RunSettings, role: ResolveOptions["role"]): SandboxPlan {
  const compose = planCompose(given, settings, role);
  const task = compose?.task ?? given;
  const recipe = recipeOf(task, settings.provider.capabilities, settings.passedVariables, compose);
  const lifetime = {
    name: "the task's time-outs",
    params: { lifetime_seconds: lifetimeSecondsFor(task, settings) },
  };
  const layers = [recipe, lifetime, ...settings.layers];
  const direct = role === "verifier" ? undefined : settings.modelSettings?.direct;
  if (direct)
    layers.push(...layersToReach(direct, mergeParams(settings.provider, layers, { role }).phases.run.network));
  const resolved = resolveSpec(settings.provider, layers, { role });
  const fallbackWorkdir = hasTasksImage(resolved) ? resolved.params.setup.workdir : undefined;
  const withImagesWorkdir = (spec: ResolvedSpec): ResolvedSpec =>
    fallbackWorkdir
      ? { ...spec, params: { ...spec.params, setup: { ...spec.params.setup, workdir: undefined } } }
      : spec;
  const specWith = (...more: ParamsLayer[]): ResolvedSpec =>
    withImagesWorkdir(resolveSpec(settings.provider, [...layers, ...more], { role }));
  return {
    task,
    recipe,
    spec: withImagesWorkdir(resolved),
    fallbackWorkdir,
    composeWarnings: compose?.warnings ?? [],
    specWith,
  };
}

function planFreshVerifier(task: Task, settings: RunSettings): SandboxPlan {
  try {
    const plan = planSandbox(asVerifierTask(task), settings, "verifier");
    return hasTasksImage(plan.spec) && imageHoldsTests(task)
      ? { ...plan, task: { ...plan.task, tests: undefined } }
      : plan;
  } catch (error) {
    if (!isPaddockError(error)) throw error;
    throw withContext(error, "The fresh verifier");
  }
}

/** Plans a task without steps, or one step. */
async function planTurn(given: Task, settings: RunSettings, getAgent: () => Promise<Agent>): Promise<AttemptPlan> {
  const { provider, userSpec, harness } = settings;
  const { task, differences: scaled } = scaleTimeouts(given, settings);
  const tasksMode = task.config.separateVerifier ? "fresh" : "reuse";
  const usersMode = userSpec.params.evaluation_environment_mode ?? tasksMode;
  // "none" asks for scoring without a sandbox, but a task's tests need one.
  const mode = usersMode === "none" ? tasksMode : usersMode;
  const plan = planSandbox(task, settings, mode === "fresh" ? "agent" : undefined);
  const verifier = mode === "fresh" ? planFreshVerifier(task, settings) : undefined;
  if (verifier) for (const { source } of task.config.artifacts) refuseArtifactOverTests(task, source);
  else if (!task.tests) {
    const message = `${task.dir} keeps its tests in the verifier's image. Remove evaluation_environment_mode "reuse"`;
    throw new TaskError("unsupported", message);
  }
  refuseUnknownServices(task.config, plan.spec);
  if (!provider.capabilities.users) refuseUsers(task, provider.id);
  const agent = await getAgent();

  const used = (files: TaskFile[]): TaskFile[] =>
    files.filter(({ folder }) => folder !== "solution" || agent.runsSolution);
  const repaired = used(task.lineEndings.repaired);
  const certain = [...lfsWarnings(used(task.lfsPointers)), ...unsupportedToolWarnings(task, harness)];
  const field = "evaluation_environment_mode";
  const setBy = `set by ${userSpec.provenance[field]}`;
  const reason = usersMode === "none" ? `"none" was ${setBy}, but the tests need a sandbox` : setBy;
  const differences = [
    ...(usersMode === tasksMode ? [] : [{ field, task: tasksMode, used: mode, reason }]),
    ...paramDifferences(plan.recipe, plan.spec),
    ...(verifier ? ofVerifier(paramDifferences(verifier.recipe, verifier.spec)) : []),
    ...scaled,
    ...lineEndingDifferences(repaired),
  ];
  const policies = [plan.spec.phases.run.network, (verifier ?? plan).spec.phases.verify.network] as const;
  const warnings = [
    ...task.config.warnings,
    ...new Set([...plan.composeWarnings, ...(verifier?.composeWarnings ?? [])]),
    ...certain.map(({ message }) => message),
    ...widerVerifyWarnings(...policies, Boolean(verifier) || settings.killAgentProcesses),
  ];
  if (verifier && tasksMode === "reuse" && task.config.artifacts.length === 0) {
    warnings.push(
      "The task declares no artifacts, so a fresh verifier sees none of the agent's work but /logs/artifacts",
    );
  }
  const scoreWarnings = [...certain, ...lineEndingWarnings(used(task.lineEndings.uncertain), repaired)];
  return { ...plan, agent, verifier, differences, warnings, scoreWarnings, steps: [] };
}

/** Checks a task against the harness and the provider, and resolves its params. Creates and contacts nothing. */
export async function planAttempt(task: Task, attempt: number, settings: RunSettings): Promise<AttemptPlan> {
  const { harness, model, passedVariables } = settings;
  let agent: Promise<Agent> | undefined;
  const getAgent = (): Promise<Agent> => (agent ??= harness.createAgent({ task, attempt, model, passedVariables }));
  if (task.steps.length === 0) return planTurn(task, settings, getAgent);
  const steps: AttemptPlan[] = [];
  for (const step of task.steps) steps.push(await planTurn(step, settings, getAgent));
  return joinSteps(scaleTimeouts(task, settings).task, steps, settings, planSandbox);
}
