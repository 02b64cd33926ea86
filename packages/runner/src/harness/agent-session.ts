import { posix } from "node:path";
import { type CommandOptions, type FileOptions, PaddockError } from "@paddock/core";
import type { TaskSandbox } from "../attempt/task-sandbox.js";
import type { AgentSession } from "./harness.js";

export interface AgentScope {
  user: string | number | undefined;
  /** The signal of the step that is under way, or undefined once the agent has ended. */
  currentSignal(): AbortSignal | undefined;
}

/** A module that ignores its time-out goes on running on the host. This keeps it away from the tests and the reward. */
export function createAgentSession({ session, dirs, variables }: TaskSandbox, scope: AgentScope): AgentSession {
  const liveSignal = (): AbortSignal => {
    const signal = scope.currentSignal();
    if (!signal) throw new PaddockError("session_closed", "The agent has ended, and can no longer use the sandbox");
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
    exec: async (command, options) => session.exec(command, inWorkspace(options)),
    spawn: async (command, options) => session.spawn(command, inWorkspace(options)),
    writeFile: async (path, data, options) => session.writeFile(at(path), data, asAgent(options)),
    readFile: async (path, options) => session.readFile(at(path), asAgent(options)),
    readText: async (path, options) => session.readText(at(path), asAgent(options)),
    upload: async (local, remote, options) => session.upload(local, at(remote), asAgent(options)),
    download: async (remote, local, options) => session.download(at(remote), local, asAgent(options)),
    stat: async (path, options) => session.stat(at(path), asAgent(options)),
    list: async (path, options) => session.list(at(path), asAgent(options)),
    remove: async (path, options) => session.remove(at(path), asAgent(options)),
    async endpoint(port) {
      liveSignal();
      return session.endpoint(port);
    },
  };
}
