import type { SandboxAccess } from "@paddock/core";
import { raceAbort } from "@paddock/core/provider";
import type { AgentSession } from "@paddock/runner";
import type { Calls } from "../calls.js";
import { LiveOutput, outletOf } from "../outlets.js";
import type { CallId } from "../protocol/values.js";
import type { Handlers } from "./handlers.js";

function mainOf(calls: Calls, id: CallId): AgentSession {
  return calls.get(id).made.episode?.session ?? calls.made(id, "session");
}

function sandboxOf(calls: Calls, id: CallId, service: string | undefined): SandboxAccess {
  return service === undefined ? mainOf(calls, id) : calls.made(id, "session").service(service);
}

export const sandboxHandlers: Handlers<"sandbox" | "process"> = {
  async "sandbox.exec"({ id, service, command, stdin, streamOutput, ...options }, { call, calls }) {
    const sandbox = sandboxOf(calls, id, service);
    const live = streamOutput ? new LiveOutput() : undefined;
    if (live) call.outlets.set("output", live.read());
    const { outcome, exitCode, signalNumber, durationMs, stdoutBytes, stderrBytes, truncated } = await sandbox
      .exec(command, { ...options, stdin: stdin && call.receive(stdin), onOutput: live?.onOutput, signal: call.signal })
      .finally(() => live?.end());
    return {
      status: { outcome, exitCode, signalNumber, durationMs },
      stdout: call.send("stdout", stdoutBytes),
      stderr: call.send("stderr", stderrBytes),
      truncated,
    };
  },
  async "sandbox.spawn"({ id, service, command, ...options }, { call, calls }) {
    const parent = calls.get(id);
    const process = await sandboxOf(calls, id, service).spawn(command, { ...options, signal: call.signal });
    const ended = Promise.allSettled([process.wait()]);
    // Releasing aborts the signal, which kills a command that still runs.
    const dispose = async (): Promise<void> => {
      await ended;
      for (const stream of [process.stdout, process.stderr]) stream.destroy();
    };
    call.hold({ process }, dispose, parent);
    // `stream.write` reports a failed write.
    call.input = process.stdin.on("error", () => {});
    call.outlets.set("stdout", outletOf(process.stdout)).set("stderr", outletOf(process.stderr));
    void ended.then(() => process.stdin.destroy());
  },
  "sandbox.writeFile": ({ id, service, path, data, ...options }, { call, calls }) =>
    sandboxOf(calls, id, service).writeFile(path, call.receive(data), { ...options, signal: call.signal }),
  "sandbox.readFile": async ({ id, service, path, ...options }, { call, calls }) =>
    call.send("data", await sandboxOf(calls, id, service).readFile(path, { ...options, signal: call.signal })),
  "sandbox.upload": ({ id, service, path, localPath, ...options }, { call, calls }) =>
    sandboxOf(calls, id, service).upload(localPath, path, { ...options, signal: call.signal }),
  "sandbox.download": ({ id, service, path, localPath, ...options }, { call, calls }) =>
    sandboxOf(calls, id, service).download(path, localPath, { ...options, signal: call.signal }),
  "sandbox.shareFolder": ({ id, localPath, name }, { call, calls }) =>
    mainOf(calls, id).shareFolder(localPath, { name, signal: call.signal }),
  "sandbox.stat": ({ id, service, path, ...options }, { call, calls }) =>
    sandboxOf(calls, id, service).stat(path, { ...options, signal: call.signal }),
  "sandbox.list": ({ id, service, path, ...options }, { call, calls }) =>
    sandboxOf(calls, id, service).list(path, { ...options, signal: call.signal }),
  "sandbox.remove": ({ id, service, path, ...options }, { call, calls }) =>
    sandboxOf(calls, id, service).remove(path, { ...options, signal: call.signal }),
  "sandbox.endpoint": ({ id, service, port }, { calls }) => sandboxOf(calls, id, service).endpoint(port),

  "process.wait": ({ id }, { call, calls }) => raceAbort(calls.made(id, "process").wait(), call.signal),
  "process.kill": ({ id, ...options }, { calls }) => calls.made(id, "process").kill(options),
  "process.resize": ({ id, ...size }, { calls }) => calls.made(id, "process").resize(size),
};
