import { posix } from "node:path";
import type { CommandOptions, FileOptions } from "@paddock/core";
import type { TaskSandbox } from "../attempt/task-sandbox.js";
import { type AgentInputs, agentEnded } from "./agent-inputs.js";
import type { AgentSession } from "./harness.js";

export interface AgentScope {
  user: string | number | undefined;
  /** The signal of the step that is under way, or undefined once the agent has ended. */
  currentSignal(): AbortSignal | undefined;
  inputs: AgentInputs;
}

/** The runner's own time-out or close rejects a call that nobody awaits, which would end the whole process. */
function mayGoUnawaited<Result>(call: () => Promise<Result>): Promise<Result> {
  const result = new Promise<Result>((resolve) => resolve(call()));
  result.catch(() => {});
  return result;
}

/** A module that ignores its time-out goes on running on the host. This keeps it away from the tests and the reward. */
export function createAgentSession({ session, dirs, variables }: TaskSandbox, scope: AgentScope): AgentSession {
  const liveSignal = (): AbortSignal => {
    const signal = scope.currentSignal();
    if (!signal) throw agentEnded();
    signal.throwIfAborted();
    return signal;
  };
  const at = (path: string): string => (posix.isAbsolute(path) ? path : `${dirs.workspace}/${path}`);
  const asAgent = <Options extends FileOptions>(options: Options | undefined) => ({
    ...options,
    user: options?.user ?? scope.user,
    signal: options?.signal ? AbortSignal.any([options.signal, liveSignal()]) : liveSignal(),
  });
  const inWorkspace = <Options extends CommandOptions>(options: Options | undefined) => ({
    ...asAgent(options),
    cwd: options?.cwd ? at(options.cwd) : dirs.workspace,
    env: { ...variables, ...options?.env },
  });
  return {
    id: session.id,
    workdir: dirs.workspace,
    capabilities: session.capabilities,
    exec: (command, options) => mayGoUnawaited(() => session.exec(command, inWorkspace(options))),
    spawn: (command, options) =>
      mayGoUnawaited(() => session.spawn(command, inWorkspace(options)).then((handle) => scope.inputs.gate(handle))),
    writeFile: (path, data, options) => mayGoUnawaited(() => session.writeFile(at(path), data, asAgent(options))),
    readFile: (path, options) => mayGoUnawaited(() => session.readFile(at(path), asAgent(options))),
    readText: (path, options) => mayGoUnawaited(() => session.readText(at(path), asAgent(options))),
    upload: (local, remote, options) => mayGoUnawaited(() => session.upload(local, at(remote), asAgent(options))),
    download: (remote, local, options) => mayGoUnawaited(() => session.download(at(remote), local, asAgent(options))),
    stat: (path, options) => mayGoUnawaited(() => session.stat(at(path), asAgent(options))),
    list: (path, options) => mayGoUnawaited(() => session.list(at(path), asAgent(options))),
    remove: (path, options) => mayGoUnawaited(() => session.remove(at(path), asAgent(options))),
    endpoint: (port) =>
      mayGoUnawaited(() => {
        liveSignal();
        return session.endpoint(port);
      }),
  };
}
