import { Readable, Writable } from "node:stream";
import type { V1Status } from "@kubernetes/client-node";
import { type DriverProcess, deferred, PaddockError } from "@paddock/core/provider";
import type WebSocket from "ws";
import type { Cluster } from "./cluster.js";
import { refusalOf } from "./errors.js";

/** The first version that can close stdin alone. */
const PROTOCOL = "v5.channel.k8s.io";
const CHANNELS = { stdin: 0, stdout: 1, stderr: 2, status: 3, close: 255 };
const MAX_MESSAGE_BYTES = 256 * 1024;
/** Load balancers close a connection that carries nothing for a minute. */
const PING_INTERVAL_MS = 25_000;
const BUFFER_BYTES = 256 * 1024;

export type ExecEnd =
  | { kind: "exited"; exitCode: number }
  /** The runtime could not start the program, or the server lost the node. */
  | { kind: "failed"; message: string }
  /** The connection broke, or the server reported a success, which it also does for a stream that was cut. */
  | { kind: "unknown" };

export interface ExecProcess extends DriverProcess {
  ended: Promise<ExecEnd>;
}

export interface ExecTarget {
  pod: string;
  container: string;
  signal?: AbortSignal | undefined;
}

function parseStatus(text: string): ExecEnd {
  try {
    const { status, details, message = "" } = JSON.parse(text) as V1Status;
    const exitCode = details?.causes?.find(({ reason }) => reason === "ExitCode")?.message;
    if (exitCode) return { kind: "exited", exitCode: Number(exitCode) };
    return status === "Failure" ? { kind: "failed", message } : { kind: "unknown" };
  } catch {
    return { kind: "unknown" };
  }
}

function inputOf(socket: WebSocket): Writable {
  return new Writable({
    write(bytes: Buffer, _, done) {
      for (let at = 0; at < bytes.length; at += MAX_MESSAGE_BYTES) {
        const message = Buffer.concat([Buffer.of(CHANNELS.stdin), bytes.subarray(at, at + MAX_MESSAGE_BYTES)]);
        socket.send(message, at + MAX_MESSAGE_BYTES >= bytes.length ? done : undefined);
      }
      if (bytes.length === 0) done();
    },
    final: (done) => socket.send(Buffer.of(CHANNELS.close, CHANNELS.stdin), done),
  });
}

function processOf(socket: WebSocket): ExecProcess {
  const ended = deferred<ExecEnd>();
  const full = new Set<Readable>();
  const createOutput = (): Readable => {
    const makeRoom = (): void => {
      if (full.delete(output) && full.size === 0) socket.resume();
    };
    const output = new Readable({ highWaterMark: BUFFER_BYTES, read: makeRoom });
    // A reader adds its own listener. Without one, `ended` still reports the failure.
    return output.on("error", () => {}).once("close", makeRoom);
  };
  const [stdin, stdout, stderr] = [inputOf(socket).on("error", () => {}), createOutput(), createOutput()];
  let status = "";

  socket.on("message", (message: Buffer) => {
    const [channel, bytes] = [message[0], message.subarray(1)];
    const output = channel === CHANNELS.stdout ? stdout : channel === CHANNELS.stderr ? stderr : undefined;
    if (channel === CHANNELS.status) status += bytes;
    if (!output || output.destroyed || bytes.length === 0 || output.push(bytes)) return;
    full.add(output);
    socket.pause();
  });
  const pinging = setInterval(() => socket.ping(), PING_INTERVAL_MS).unref();
  socket.once("close", () => {
    clearInterval(pinging);
    const end = parseStatus(status);
    ended.resolve(end);
    // Only an exit code other than 0 comes from the process itself, behind all of its output.
    const problem = end.kind === "failed" ? `: ${end.message}` : "";
    const lost = new PaddockError("provider_error", `The connection to the pod was lost${problem}`);
    for (const output of [stdout, stderr]) end.kind === "exited" ? output.push(null) : output.destroy(lost);
  });
  socket.resume();

  const release = (): void => {
    for (const stream of [stdin, stdout, stderr]) stream.destroy();
    socket.terminate();
  };
  // Every broken connection is an error on the outputs, so outputs that just end mean that the process has exited.
  return {
    stdin,
    stdout,
    stderr,
    release,
    ended: ended.promise,
    losesOutputAtExit: true,
    lostConnection: async () => false,
  };
}

/** Only for a program that does nothing before its first input, because a connection that fails is tried again. */
export async function startExec(
  { api, pods }: Cluster,
  { pod, container, signal }: ExecTarget,
  command: readonly string[],
): Promise<ExecProcess> {
  const query = { container, command, stdin: "true", stdout: "true", stderr: "true" };
  const call = { action: "start a process", path: `${pods.path}/${pod}/exec`, query, signal };
  const mayRetry = (error: unknown): boolean => !/container not found/.test(refusalOf(error)?.message ?? "");
  return processOf(await api.openSocket({ ...call, mayRetry }, PROTOCOL));
}
