import { readFileSync } from "node:fs";
import { createServer as createHttpServer, type IncomingMessage, type Server } from "node:http";
import { createServer as createHttpsServer } from "node:https";
import { WebSocketServer } from "ws";
import { SERVER } from "../certificates.js";
import { logArrival } from "../traffic.js";
import { respond } from "./routes.js";
import { localEnd } from "./sockets.js";

function logRequest({ socket, headers, url }: IncomingMessage): void {
  logArrival({ kind: "http", ...localEnd(socket), name: headers.host, detail: url });
}

function withRoutes(server: Server): Server {
  // Only the test, or the policy under test, ends a connection.
  Object.assign(server, { keepAliveTimeout: 0, requestTimeout: 0, headersTimeout: 0 });
  server.on("request", logRequest).on("upgrade", logRequest).on("request", respond);
  new WebSocketServer({ server }).on("connection", (socket) => {
    socket.on("message", (data, binary) => socket.send(data, { binary })).on("error", () => socket.terminate());
  });
  return server;
}

export function createWebServer(): Server {
  return withRoutes(createHttpServer());
}

export function createTlsWebServer(address: string, port: number): Server {
  return withRoutes(
    createHttpsServer({
      cert: readFileSync(SERVER.certificateFile),
      key: readFileSync(SERVER.keyFile),
      SNICallback(name, proceed) {
        logArrival({ kind: "tls", address, port, name });
        proceed(null);
      },
    }),
  );
}
