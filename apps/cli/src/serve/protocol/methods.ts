import { z } from "zod";
import * as values from "./values.js";

function method<Params extends z.ZodRawShape, Result extends z.ZodType>(
  description: string,
  params: Params,
  result: Result,
) {
  return { description, params: z.strictObject(params), result };
}

const nothing = z.null();
const flag = z.boolean().optional();
const text = z.string().optional();
const amount = z.number().optional();
const names = z.array(z.string()).optional();
const words = z.union([z.string(), z.array(z.string())]);
const terminalSize = { columns: z.int(), rows: z.int() };
/** Core checks policies and params, with messages that name the provider and the way out. */
const policy = z.union([z.string(), values.record]);

/** The id of the request that made the session, the episode, the process or the stream. */
const target = { id: values.callId };
const sandbox = { ...target, service: text };
const asUser = { ...sandbox, user: z.union([z.string(), z.int()]).optional() };
const file = { ...asUser, path: z.string() };
const stream = { ...target, stream: z.string() };
const command = {
  ...asUser,
  command: words,
  cwd: text,
  env: values.variables.optional(),
  shell: words.optional(),
  timeoutMs: amount,
};
const forTask = { envParams: values.record.optional(), passEnv: names, allowCompose: names };

export const METHODS = {
  initialize: method(
    "Checks the protocol's version. It must come first.",
    { protocolVersion: z.int() },
    z.object({ protocolVersion: z.int(), version: z.string(), chunkBytes: z.int() }),
  ),
  release: method("Cancels a request, and closes or kills whatever it made.", target, nothing),
  "host.update": method(
    "Changes the server's working folder and variables. A null removes a variable.",
    { cwd: text, env: z.record(z.string(), z.string().nullable()).optional() },
    nothing,
  ),
  "provider.describe": method(
    "Gives a provider's capabilities, without contacting it.",
    { env: z.string() },
    z.object({ id: z.string(), capabilities: values.capabilities }),
  ),

  "stream.read": method("Gives the next chunk, or null at the end.", stream, values.chunk.nullable()),
  "stream.write": method(
    "Answers when there is room for more, with false if nothing reads the input any longer.",
    { ...target, base64: z.base64() },
    z.boolean(),
  ),
  "stream.end": method("Ends a request's input.", target, nothing),

  "session.open": method(
    "Opens a sandbox.",
    { env: z.string(), params: values.record.optional(), sharedStore: text, needsRoot: flag },
    values.sessionInfo,
  ),
  "session.openEnvironment": method(
    "Opens the sandbox that a task's environment folder describes, for a tool that runs the task itself.",
    {
      dir: z.string(),
      env: z.string(),
      ...forTask,
      environment: values.record.optional(),
      compose: z
        .strictObject({ name: z.string(), text: z.string(), variables: values.variables.optional() })
        .optional(),
      laterNetworkPolicies: z.array(policy).optional(),
    },
    z.object({
      session: values.sessionInfo,
      workdir: text,
      healthcheck: values.record.optional(),
      isNetworkFixed: z.boolean(),
    }),
  ),
  "session.enterPhase": method(
    "Applies a phase's policy, limits and variables.",
    { ...target, phase: values.phase, network: policy.optional(), env: values.variables.optional() },
    nothing,
  ),
  "session.setNetworkPolicy": method("Changes the policy until the next phase.", { ...target, policy }, nothing),
  "session.networkEvents": method("Lists the blocked traffic, also after the close.", target, values.networkEvents),
  "session.usage": method("Gives the CPU time and the peak memory.", target, values.usage),
  "session.processes": method("Lists the processes that calls started.", target, z.array(values.sessionProcess)),
  "session.killProcesses": method("Kills those processes.", { ...target, phase: values.phase.optional() }, nothing),
  "session.reverseEndpoint": method(
    "Lets the sandbox reach a port of the host, until this request is released.",
    { ...target, port: z.int() },
    z.object({ url: z.string() }),
  ),
  "session.snapshot": method(
    "Saves the sandbox's files. Releasing this request removes a snapshot that is not kept.",
    { ...target, keep: flag, lifetimeSeconds: amount },
    z.object({ id: z.string() }),
  ),
  "session.close": method("Removes the sandbox.", target, nothing),
  "snapshot.remove": method("Removes a snapshot, even a kept one.", target, nothing),

  "service.log": method(
    "Gives the end of a service's output.",
    { ...target, service: z.string(), maxBytes: amount },
    z.object({ data: values.output, truncated: z.boolean() }),
  ),
  "service.stop": method("Stops a service for good.", { ...target, service: z.string() }, nothing),

  "sandbox.exec": method(
    "Runs a command. With streamOutput, it waits for the client to read the stream named output.",
    {
      ...command,
      stdin: values.input.optional(),
      maxOutputBytes: amount,
      outputPath: text,
      ownTools: flag,
      streamOutput: flag,
    },
    z.object({
      status: values.exitStatus,
      stdout: values.output,
      stderr: values.output,
      truncated: z.object({ stdout: z.boolean(), stderr: z.boolean() }),
    }),
  ),
  "sandbox.spawn": method(
    "Starts a command, with an input and the streams stdout and stderr.",
    { ...command, pty: z.union([z.boolean(), z.strictObject(terminalSize)]).optional() },
    nothing,
  ),
  "sandbox.writeFile": method("Writes a file.", { ...file, data: values.input, mode: amount }, nothing),
  "sandbox.readFile": method("Reads a file.", { ...file, maxBytes: amount }, values.output),
  "sandbox.upload": method("Copies from the server's machine.", { ...file, localPath: z.string() }, nothing),
  "sandbox.download": method(
    "Copies to the server's machine.",
    { ...file, localPath: z.string(), maxBytes: amount, exclude: names },
    nothing,
  ),
  "sandbox.shareFolder": method(
    "Makes a folder that never changes available, and gives its path.",
    { ...target, localPath: z.string(), name: z.string() },
    z.string(),
  ),
  "sandbox.stat": method("Describes a path.", file, values.fileStat),
  "sandbox.list": method("Lists a folder.", file, z.array(values.fileEntry)),
  "sandbox.remove": method("Removes a path.", { ...file, recursive: flag, force: flag }, nothing),
  "sandbox.endpoint": method("Gives the address of a server inside.", { ...sandbox, port: z.int() }, values.endpoint),

  "process.wait": method("Answers when a spawned command has ended.", target, values.exitStatus),
  "process.kill": method("Kills its process tree.", { ...target, keepBackground: flag }, nothing),
  "process.resize": method("Resizes its terminal.", { ...target, ...terminalSize }, nothing),

  "episode.open": method(
    "Prepares a task's sandbox. The sandbox methods then act as its agent.",
    {
      path: z.string(),
      env: text,
      ...forTask,
      killAgentProcesses: flag,
      ignoreAgentTimeout: flag,
      timeoutMultiplier: amount,
      environmentBuildTimeoutMultiplier: amount,
      agentTimeoutMultiplier: amount,
      verifierTimeoutMultiplier: amount,
      outputDir: text,
    },
    values.episodeInfo,
  ),
  "episode.verify": method("Runs the tests. Cancelling it aborts the episode.", target, values.verdict),
  "episode.nextStep": method(
    "Begins the next step, or gives null. Cancelling it aborts the episode.",
    target,
    values.assignment.nullable(),
  ),
  "episode.close": method("Saves the logs, and removes the sandboxes.", target, values.episodeResult),
};

export type MethodName = keyof typeof METHODS;
export type ParamsOf<Name extends MethodName> = z.output<(typeof METHODS)[Name]["params"]>;
export type ResultOf<Name extends MethodName> = z.output<(typeof METHODS)[Name]["result"]>;
