import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { buffer, text } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { engine, inspect, open, output, PATIENCE } from "../support/engine.js";
import { allow, serveOwnId } from "./support.js";

const SERVERS = `const { createServer } = require("node:net");
const { createHash } = require("node:crypto");
const http = require("node:http").createServer((request, response) => response.end("at " + request.url));
http.on("upgrade", ({ headers }, socket) => {
  const key = createHash("sha1").update(headers["sec-websocket-key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11");
  socket.write("HTTP/1.1 101 OK\\r\\nUpgrade: websocket\\r\\nConnection: Upgrade\\r\\n");
  socket.write("Sec-WebSocket-Accept: " + key.digest("base64") + "\\r\\n\\r\\n");
  socket.pipe(socket);
});
const tcp = (serve) => createServer({ allowHalfOpen: true }, (socket) => serve(socket.on("error", () => {})));
const greet = (socket) => socket.end("hello");
const flood = (socket) => {
  const write = () => { while (socket.write(Buffer.alloc(65536))); };
  socket.on("drain", write);
  write();
};
const listening = [
  http.listen(8000, "127.0.0.1"),
  tcp((socket) => socket.pipe(socket)).listen(7000, "127.0.0.1"),
  tcp(greet).listen(7001, "127.0.0.1"),
  tcp(greet).listen(7002, require("node:os").hostname()),
  tcp(flood).listen(7003),
].map((server) => new Promise((resolve) => server.once("listening", resolve)));
Promise.all(listening).then(() => console.log("ready"));`;

const digest = (bytes) => createHash("sha256").update(bytes).digest("hex");
const page = async ({ url }) => (await (await fetch(url)).text()).trim();

describe.skipIf(!engine)("endpoints", () => {
  let session;
  const dial = async (port) => {
    const { hostname, port: hostPort } = new URL((await session.endpoint(port)).url);
    return connect({ host: hostname, port: Number(hostPort), allowHalfOpen: true });
  };
  beforeAll(async () => {
    session = await open({ image: engine.images.debian });
    const servers = await session.spawn(["node", "-e", SERVERS]);
    await once(servers.stdout, "data");
  });
  afterAll(() => session?.close());

  it("reaches a server on the sandbox's loopback under every policy, and stays connected through switches", async () => {
    const endpoint = await session.endpoint(8000);
    const echo = await dial(7000);
    for (const policy of ["public", "no-network", allow("allowed.test"), "public"]) {
      await session.setNetworkPolicy(policy);
      expect(await page(endpoint)).toBe("at /");
      echo.write("ping");
      expect(`${await once(echo, "data")}`).toBe("ping");
    }
    echo.destroy();
  });

  it.concurrent.each([["no-network"], ["allowlist"]])("works in a session opened under %s", async (network_policy) => {
    await using closed = await open({ network_policy, user: "1234" });
    await serveOwnId(closed, "127.0.0.1:8000");
    expect(await page(await closed.endpoint(8000))).toBe(closed.id);
  });

  it("listens on this machine's loopback only, and publishes nothing on the engine's", async () => {
    const { url, headers } = await session.endpoint(8000);
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
    expect(headers).toEqual({});
    const listeners = process.report
      .getReport()
      .libuv.filter(({ type, remoteEndpoint }) => type === "tcp" && !remoteEndpoint);
    const ours = listeners.filter(({ localEndpoint }) => url.endsWith(`:${localEndpoint?.port}`));
    expect(ours.map(({ localEndpoint }) => localEndpoint.ip4 ?? localEndpoint.host)).toEqual([
      expect.stringMatching(/^(127\.0\.0\.1|localhost)$/),
    ]);
    expect((await inspect(session)).NetworkSettings.Ports).toEqual({});
  });

  it("carries a WebSocket", async () => {
    const headers = { connection: "Upgrade", upgrade: "websocket", "sec-websocket-key": "dGhlIHNhbXBsZSBub25jZQ==" };
    const [answer, socket] = await once(request((await session.endpoint(8000)).url, { headers }).end(), "upgrade");
    expect(answer.headers["sec-websocket-accept"]).toBe("s3pPLMBiTxaQ9kYGzzhZRbK+xOo=");
    const frame = Buffer.from([0x81, 0x82, 1, 2, 3, 4, 0x69, 0x6b]);
    expect(await buffer(socket.end(frame))).toEqual(frame);
  });

  it("carries plain TCP whole, past the end of the client's input", async () => {
    const bytes = randomBytes(24 * 2 ** 20);
    expect(digest(await buffer((await dial(7000)).end(bytes)))).toBe(digest(bytes));
  });

  it("loses nothing of a server that speaks first, on loopback or on the sandbox's own address", async () => {
    const greetings = Array.from({ length: 40 }, async (_, i) => text(await dial(7001 + (i % 2))));
    expect(new Set(await Promise.all(greetings))).toEqual(new Set(["hello"]));
  });

  it("resets a connection to a port where nothing listens, until something does", async () => {
    await using late = await open();
    const endpoint = await late.endpoint(8000);
    await expect(fetch(endpoint.url)).rejects.toMatchObject({ cause: { code: "ECONNRESET" } });
    await serveOwnId(late);
    expect(await page(endpoint)).toBe(late.id);
  });

  it("is not held up by a client that does not read, and hangs up for one that leaves", async () => {
    const stalled = await dial(7003);
    await once(stalled, "readable");
    expect(await page(await session.endpoint(8000))).toBe("at /");
    await session.setNetworkPolicy("no-network");
    const connections = () => output(session, "grep -h ':1B5B [0-9A-F:]* 01 ' /proc/net/tcp /proc/net/tcp6 | wc -l");
    expect(await connections()).not.toBe("0");
    stalled.resetAndDestroy();
    await expect.poll(connections, PATIENCE).toBe("0");
  });

  it("outlasts more than a thousand aborted connections", async () => {
    const abort = async () => {
      const socket = await dial(7000);
      socket.write("x");
      await once(socket, "data");
      socket.resetAndDestroy();
    };
    for (let round = 0; round < 30; round++) await Promise.all(Array.from({ length: 50 }, abort));
    expect(await page(await session.endpoint(8000))).toBe("at /");
  });

  it("closes its listeners and connections with the session", async () => {
    const echo = await dial(7000);
    await once(
      echo.on("error", () => {}),
      "connect",
    );
    const closed = new Promise((resolve) => echo.resume().once("close", resolve).once("end", resolve));
    const { url } = await session.endpoint(7001);
    await session.close();
    await closed;
    await expect(fetch(url)).rejects.toMatchObject({ cause: { code: "ECONNREFUSED" } });
  });
});
