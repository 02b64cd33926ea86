import { isPaddockError, type NetworkPolicy, networkPolicySchema, parseStrict } from "@paddock/core";
import { parse, TomlError } from "smol-toml";
import type { z } from "zod";
import { TaskError } from "../task-error.js";
import { lineOfKey } from "./line-of-key.js";
import { type TaskToml, taskSchema } from "./task-schema.js";

const MAX_DEPTH = 32;
const NETWORK_KEYS = ["network_mode", "allowed_hosts", "allow_internet"];

export interface TaskConfig extends TaskToml {
  /** `run` and `verify` are set only where the task replaces its policy from the start. */
  network: { setup: NetworkPolicy; run: NetworkPolicy | undefined; verify: NetworkPolicy | undefined };
}

/** The file's path, with the line of a key where that can be found. */
type Locate = (...keyPath: PropertyKey[]) => string;

/** Validates with core's messages, and locates the first fault. */
function validate<Schema extends z.ZodType>(schema: Schema, value: unknown, sourceAt: Locate): z.output<Schema> {
  const { data, error } = schema.safeParse(value);
  const issue = error?.issues[0];
  if (!issue) return data as z.output<Schema>;
  const unknownKey = issue.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [];
  return parseStrict(schema, value, sourceAt(...issue.path, ...unknownKey));
}

function toPolicy(toml: TaskToml, table: "environment" | "agent" | "verifier", at: Locate): NetworkPolicy | undefined {
  const { network_mode, allowed_hosts } = toml[table];
  if (network_mode === undefined) {
    if (!allowed_hosts?.length) return undefined;
    const message = `${at(table, "allowed_hosts")}: ${table}: allowed_hosts needs network_mode = "allowlist"`;
    throw new TaskError("invalid_task", message);
  }
  const faultyKey = networkPolicySchema.safeParse(network_mode).success ? "allowed_hosts" : "network_mode";
  return validate(networkPolicySchema, { network_mode, allowed_hosts }, () => `${at(table, faultyKey)}: ${table}`);
}

/** A line added at the end of a file lands in its last table, and these tables take any key. */
function refuseStrayNetworkKeys({ metadata, environment, verifier, solution }: TaskToml, at: Locate): void {
  const openTables = {
    metadata,
    "environment.env": environment.env,
    "verifier.env": verifier.env,
    "solution.env": solution.env,
  };
  for (const [name, table] of Object.entries(openTables)) {
    const key = NETWORK_KEYS.find((candidate) => Object.hasOwn(table, candidate));
    if (key)
      throw new TaskError(
        "invalid_task",
        `${at(...name.split("."), key)}: ${key} has no effect in [${name}]. Move it to [environment]`,
      );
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

function toConfig(toml: TaskToml, at: Locate): TaskConfig {
  const unsupported = unsupportedField(toml);
  if (unsupported) throw new TaskError("unsupported", `${at()}: ${unsupported} is not supported. Leave this task out`);

  const environment = { ...toml.environment };
  for (const older of ["memory", "storage"] as const) {
    const size = environment[older];
    environment[`${older}_mb`] ??= size;
    if (size !== undefined && size !== environment[`${older}_mb`]) {
      throw new TaskError(
        "invalid_task",
        `${at("environment", older)}: environment.${older} contradicts ${older}_mb. Keep one`,
      );
    }
  }
  const declared = toPolicy(toml, "environment", at);
  const olderMode = environment.allow_internet === false ? "no-network" : "public";
  if (!declared && olderMode === "public") refuseStrayNetworkKeys(toml, at);
  const network = {
    setup: declared ?? networkPolicySchema.parse(olderMode),
    run: toPolicy(toml, "agent", at),
    verify: toPolicy(toml, "verifier", at),
  };
  return { ...toml, environment, network };
}

export function parseTaskToml(text: string, path: string): TaskConfig {
  try {
    const document = parse(text, { maxDepth: MAX_DEPTH, integersAsBigInt: "asNeeded" });
    const at: Locate = (...keyPath) => [path, lineOfKey(text, keyPath)].filter(Boolean).join(":");
    return toConfig(validate(taskSchema, document, at), at);
  } catch (error) {
    if (error instanceof TomlError) {
      const hint = text.split("\n")[error.line - 1]?.includes("\u00a0") ? ". The line has a no-break space" : "";
      throw new TaskError(
        "invalid_task",
        `${path}:${error.line}:${error.column}: ${error.message.split("\n")[0]}${hint}`,
      );
    }
    throw isPaddockError(error) ? new TaskError("invalid_task", error.message) : error;
  }
}
