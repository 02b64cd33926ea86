// The gateway's main process, and its only privileged one. It exits when its stdin closes, so it ends with its owner.
import { fork } from "node:child_process";
import { constants, createServer, type IncomingHttpHeaders, type ServerHttp2Stream } from "node:http2";
import type { Socket } from "node:net";
import { join } from "node:path";
import { Duplex } from "node:stream";
import { json } from "node:stream/consumers";
import { cut } from "../cut.js";
import {
  type FilterCalls,
  type GatewayCalls,
  HTTP2_OPTIONS,
  HTTP2_SESSION_WINDOW_BYTES,
  STREAM_PATHS,
  type SupervisorCalls,
} from "../protocol.js";
import { type Call, openChannel } from "./channel.js";
import { Namespace } from "./namespace.js";
import { FILTER_GROUP_ID, FILTER_USER_ID, ROLE } from "./role.js";
import { Router } from "./router.js";
import { isPacketChangeRefusal, rehearsal } from "./rules.js";
import { requireTool } from "./run-tool.js";
import { Sandbox } from "./sandbox.js";

const sandboxes = new Map<string, Sandbox>();
let router: Promise<Router> | undefined;
const tunnels = new Map<number | undefined, ServerHttp2Stream>();

function sandboxNamed(id: string): Sandbox {
  const sandbox = sandboxes.get(id);
  if (!sandbox) throw new Error("the sandbox is closed");
  return sandbox;
}

function fail(reason: string): never {
  console.error(reason);
  process.exit(1);
}

function startFilter(): Call<FilterCalls> {
  const child = fork(join(__dirname, "filter.cjs"), [ROLE], {
    uid: FILTER_USER_ID,
    gid: FILTER_GROUP_ID,
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  child.once("exit", (code, signal) => fail(`its filter ended with ${signal ?? `code ${code}`}`));
  return openChannel<FilterCalls>(child, {
    admit: ({ sandbox, resolved }) => sandboxNamed(sandbox).admit(resolved),
    destinationOf: ({ sandbox, family, sourcePort }) => sandboxNamed(sandbox).destinationOf(family, sourcePort),
  } satisfies SupervisorCalls);
}

const refuseFiltering = (): Promise<never> => Promise.reject(new Error("it only carries endpoints"));
const filter: Call<FilterCalls> = ROLE === "carrier" ? refuseFiltering : startFilter();

const TOOLS = { host: ["nsenter", "nft"], sidecar: ["nft"], carrier: [] };
const hasTools = Promise.all(TOOLS[ROLE].map(requireTool)).catch((error: Error) => fail(error.message));

const calls: GatewayCalls = {
  async ping() {
    await hasTools;
  },
  async rehearse() {
    const own = new Namespace();
    const check = (mayChangePackets: boolean): Promise<string> =>
      own.nft(["--check", "--file", "-"], rehearsal(mayChangePackets));
    await check(true)
      .catch((error: Error) => (isPacketChangeRefusal(error) ? check(false) : Promise.reject(error)))
      .finally(() => own.close());
  },
  async startRouting({ surroundings }) {
    router ??= Router.start(surroundings, () => filter("forwardQueries", {}));
    await router;
  },
  async open({ sandbox, ...settings }) {
    await calls.close({ sandbox });
    sandboxes.set(sandbox, new Sandbox(sandbox, settings, filter));
  },
  async connect({ sandbox, wantsIpv6 }) {
    if (!router) throw new Error("it is not routing");
    return sandboxNamed(sandbox).connect(await router, wantsIpv6);
  },
  async join({ sandbox, peers, isInternal }) {
    if (!router) throw new Error("it is not routing");
    const members = peers.map((peer) => ({ ...peer, sandbox: sandboxNamed(peer.sandbox) }));
    return sandboxNamed(sandbox).join(await router, members, isInternal);
  },
  seal: ({ sandbox }) => sandboxNamed(sandbox).seal(),
  apply: ({ sandbox, policy, surroundings }) => sandboxNamed(sandbox).apply(policy, surroundings),
  collect: ({ sandbox }) => sandboxNamed(sandbox).collect(),
  async close({ sandbox }) {
    const closing = sandboxes.get(sandbox)?.close();
    sandboxes.delete(sandbox);
    await closing;
  },
  listen: ({ sandbox, maxConnections }) => sandboxNamed(sandbox).listenForHost(maxConnections),
  async stopListening({ sandbox, port }) {
    sandboxes.get(sandbox)?.stopListening(port);
  },
  async hangUp({ streamId }) {
    tunnels.get(streamId)?.destroy(new Error("hung up"));
  },
};

async function tunnel(stream: ServerHttp2Stream, connect: () => Socket | Promise<Socket>): Promise<void> {
  const { id } = stream;
  tunnels.set(
    id,
    stream.once("close", () => tunnels.delete(id)),
  );
  const socket = await connect();
  if (stream.destroyed) return cut(socket);
  socket.allowHalfOpen = true;
  socket.on("error", (error) => stream.destroy(error));
  stream.once("close", () => {
    if (stream.rstCode !== constants.NGHTTP2_NO_ERROR) cut(socket);
  });
  socket.once("close", () => {
    if (!socket.readableEnded || !socket.writableFinished) stream.destroy(new Error("cut"));
  });
  stream.respond();
  socket.pipe(stream).pipe(socket);
}

async function answer(stream: ServerHttp2Stream, method: keyof GatewayCalls): Promise<void> {
  const reply = await json(stream)
    .then((request) => calls[method](request as never) as Promise<unknown>)
    .then(
      (result) => ({ result }),
      (error: Error) => ({ error: error.message }),
    );
  stream.respond();
  stream.end(JSON.stringify(reply));
}

async function serve(stream: ServerHttp2Stream, headers: IncomingHttpHeaders): Promise<void> {
  const [path = "", port] = [headers[":path"], Number(headers.port)];
  const sandbox = (): Sandbox => sandboxNamed(`${headers.sandbox}`);
  if (path === STREAM_PATHS.tunnel) return tunnel(stream, () => sandbox().dial(port));
  if (path === STREAM_PATHS.accept) return tunnel(stream, () => sandbox().listenerOn(port).accept());
  if (path !== STREAM_PATHS.arrivals) return answer(stream, path.slice(1) as keyof GatewayCalls);
  stream.respond();
  sandbox().listenerOn(port).arrivals.pipe(stream);
}

createServer(HTTP2_OPTIONS)
  .on("session", (session) => session.setLocalWindowSize(HTTP2_SESSION_WINDOW_BYTES))
  .on("sessionError", (error) => fail(error.message))
  .on("stream", (stream, headers) => {
    // The other end learns of a stream's failure from its reset.
    stream.on("error", () => {});
    serve(stream, headers).catch((error: Error) => stream.destroy(error));
  })
  .emit("connection", Duplex.from({ readable: process.stdin, writable: process.stdout }));

process.stdin.once("end", () => process.exit());
