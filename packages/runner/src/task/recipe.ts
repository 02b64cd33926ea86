import type { Capabilities, ParamsLayer } from "@paddock/core";
import type { ComposePlan } from "./compose/plan-compose.js";
import type { TaskEnvironment } from "./load-task.js";
import { expandTaskVariables, type PassedVariables } from "./task-variables.js";

export const RECIPE_LAYER = "task.toml";

function sourceOf({ config, dockerfile, environmentDir }: TaskEnvironment): Record<string, unknown> {
  if (config.environment.docker_image) return { image: config.environment.docker_image };
  return dockerfile ? { dockerfile, build_context: environmentDir } : {};
}

/** The task's own settings, as the lowest layer of params. */
export function recipeOf(
  task: TaskEnvironment,
  capabilities: Capabilities,
  passed: PassedVariables,
  compose?: ComposePlan,
): ParamsLayer {
  const { environment, verifier, network } = task.config;
  // Harbor replaces only an image's command, and tasks count on its ENTRYPOINT to start their services.
  const usualStartup = capabilities.images ? "entrypoint" : undefined;
  return {
    name: RECIPE_LAYER,
    recipe: true,
    secrets: [...passed.values()],
    ...(compose && { locate: (path) => (path[1] === "services" ? compose.locate(path.slice(2)) : RECIPE_LAYER) }),
    params: {
      ...compose?.main.options,
      setup: {
        ...(compose?.main.source ?? sourceOf(task)),
        services: compose?.services,
        build_timeout_seconds: environment.build_timeout_sec,
        image_startup: compose?.main.imageStartup ?? (environment.use_image_command ? "command" : usualStartup),
      },
      resources: {
        cpu: environment.cpus,
        memory_mb: environment.memory_mb,
        storage_mb: environment.storage_mb,
        ...(environment.gpus > 0 && { gpu: environment.gpus }),
        ...(environment.gpus > 0 && environment.gpu_types.length > 0 && { gpu_type: environment.gpu_types }),
      },
      network_policy: network.setup,
      lock_network_policy: true,
      run_network_policy: network.run,
      verifier_network_policy: network.verify,
      env_variables: { ...compose?.main.env, ...expandTaskVariables(environment.env, passed, "environment.env") },
      evaluation_env_variables: expandTaskVariables(verifier.env, passed, "verifier.env"),
    },
  };
}
