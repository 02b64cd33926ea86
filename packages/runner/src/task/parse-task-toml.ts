import { isPaddockError, type NetworkPolicy, networkPolicySchema, parseStrict } from "@paddock/core";
import { parse, TomlError } from "smol-toml";
import { TaskError } from "../task-error.js";
import { type TaskToml, taskSchema } from "./task-schema.js";

const MAX_DEPTH = 32;
const NETWORK_KEYS = ["network_mode", "allowed_hosts", "allow_internet"];

export interface TaskConfig extends TaskToml {
  /** `run` and `verify` are set only where the task replaces its policy from the start. */
  network: { setup: NetworkPolicy; run: NetworkPolicy | undefined; verify: NetworkPolicy | undefined };
}

function toPolicy(
  { network_mode, allowed_hosts }: Pick<TaskToml["agent"], "network_mode" | "allowed_hosts">,
  where: string,
): NetworkPolicy | undefined {
  if (network_mode !== undefined) return parseStrict(networkPolicySchema, { network_mode, allowed_hosts }, where);
  if (!allowed_hosts?.length) return undefined;
  throw new TaskError("invalid_task", `${where}: allowed_hosts needs network_mode = "allowlist"`);
}

/** A line added at the end of a file lands in its last table, and these tables take any key. */
function refuseStrayNetworkKeys({ metadata, environment, verifier, solution }: TaskToml, path: string): void {
  const openTables = {
    metadata,
    "environment.env": environment.env,
    "verifier.env": verifier.env,
    "solution.env": solution.env,
  };
  for (const [name, table] of Object.entries(openTables)) {
    const key = NETWORK_KEYS.find((candidate) => Object.hasOwn(table, candidate));
    if (key)
      throw new TaskError("invalid_task", `${path}: ${key} has no effect in [${name}]. Move it to [environment]`);
  }
}

function unsupportedField({ environment, verifier, artifacts, steps }: TaskToml): string | undefined {
  const isSidecar = ({ service }: { service: string }): boolean => service !== "main";
  const needs: [isNeeded: boolean, description: string][] = [
    [steps.length > 0, "steps (a multi-step task)"],
    [environment.os === "windows", 'environment.os = "windows"'],
    [Object.keys(environment.tpu).length > 0, "environment.tpu"],
    [environment.mcp_servers.length > 0, "environment.mcp_servers (no harness would give them to the agent)"],
    [Boolean(environment.skills_dir), "environment.skills_dir (no harness would give it to the agent)"],
    [verifier.environment_mode === "separate", 'verifier.environment_mode = "separate" (a fresh verifier sandbox)'],
    [verifier.environment !== undefined, "verifier.environment (a fresh verifier sandbox)"],
    [verifier.collect.some(isSidecar), "verifier.collect.service (a Compose service)"],
    [artifacts.some(isSidecar), "artifacts.service (a Compose service)"],
  ];
  return needs.find(([isNeeded]) => isNeeded)?.[1];
}

function toConfig(toml: TaskToml, path: string): TaskConfig {
  const unsupported = unsupportedField(toml);
  if (unsupported) throw new TaskError("unsupported", `${path}: ${unsupported} is not supported. Leave this task out`);

  const environment = { ...toml.environment };
  for (const older of ["memory", "storage"] as const) {
    const size = environment[older];
    environment[`${older}_mb`] ??= size;
    if (size !== undefined && size !== environment[`${older}_mb`]) {
      throw new TaskError("invalid_task", `${path}: environment.${older} contradicts ${older}_mb. Keep one`);
    }
  }
  const declared = toPolicy(environment, `${path}: environment`);
  const olderMode = environment.allow_internet === false ? "no-network" : "public";
  if (!declared && olderMode === "public") refuseStrayNetworkKeys(toml, path);
  const network = {
    setup: declared ?? networkPolicySchema.parse(olderMode),
    run: toPolicy(toml.agent, `${path}: agent`),
    verify: toPolicy(toml.verifier, `${path}: verifier`),
  };
  return { ...toml, environment, network };
}

export function parseTaskToml(text: string, path: string): TaskConfig {
  try {
    const document = parse(text, { maxDepth: MAX_DEPTH, integersAsBigInt: "asNeeded" });
    return toConfig(parseStrict(taskSchema, document, path), path);
  } catch (error) {
    if (error instanceof TomlError) {
      throw new TaskError("invalid_task", `${path}:${error.line}:${error.column}: ${error.message.split("\n")[0]}`);
    }
    throw isPaddockError(error) ? new TaskError("invalid_task", error.message) : error;
  }
}
