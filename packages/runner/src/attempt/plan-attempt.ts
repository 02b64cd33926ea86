import { type ParamsLayer, policyCovers, type ResolvedSpec, resolveSpec } from "@paddock/core";
import type { Agent } from "../harness/agent.js";
import type { Difference } from "../output/records.js";
import type { RunSettings } from "../run-context.js";
import type { Task } from "../task/load-task.js";
import { recipeOf } from "../task/recipe.js";
import { TaskError } from "../task-error.js";
import { paramDifferences, scriptDifferences } from "./differences.js";
import { lifetimeSecondsFor } from "./lifetime.js";

export interface AttemptPlan {
  task: Task;
  agent: Agent;
  recipe: ParamsLayer;
  spec: ResolvedSpec;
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

function widerVerifyWarnings({ phases: { run, verify } }: ResolvedSpec, killsProcesses: boolean): string[] {
  if (policyCovers(run.network, verify.network)) return [];
  const policies = `The verify policy (${verify.network.network_mode}) is wider than the run policy (${run.network.network_mode})`;
  return killsProcesses
    ? [`${policies}: code of the agent's that the tests run can use it. Narrow verifier_network_policy`]
    : [`${policies}: what the agent leaves can use it. Narrow verifier_network_policy, or add --kill-agent-processes`];
}

/** Checks a task against the harness and the provider, and resolves its params. Creates and contacts nothing. */
export async function planAttempt(task: Task, attempt: number, settings: RunSettings): Promise<AttemptPlan> {
  const { provider, layers, harness, model, passedVariables } = settings;
  const recipe = recipeOf(task, provider.capabilities, passedVariables);
  const lifetime = {
    name: "the task's time-outs",
    params: { lifetime_seconds: lifetimeSecondsFor(task.config, settings) },
  };
  const spec = resolveSpec(provider, [recipe, lifetime, ...layers]);
  if (!provider.capabilities.users) refuseUsers(task, provider.id);
  const agent = await harness.createAgent({ task, attempt, model, passedVariables });
  return {
    task,
    agent,
    recipe,
    spec,
    differences: [
      ...paramDifferences(recipe, spec),
      ...scriptDifferences("tests", task.tests),
      ...scriptDifferences("solution", agent.scripts),
    ],
    warnings: widerVerifyWarnings(spec, settings.killAgentProcesses),
  };
}
