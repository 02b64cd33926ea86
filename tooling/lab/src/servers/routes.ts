import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { TLSSocket } from "node:tls";
import { seededBytes } from "../seeded.js";
import { REPOSITORY_DIR, WHEEL_FILE, WHEEL_NAME } from "./fixtures.js";
import { localEnd } from "./sockets.js";

type Route = (request: IncomingMessage, response: ServerResponse, query: URLSearchParams) => unknown;

function sendJson(response: ServerResponse, value: unknown): void {
  response.setHeader("content-type", "application/json").end(`${JSON.stringify(value)}\n`);
}

function wholeNumber(query: URLSearchParams, name: string, fallback = ""): number {
  const text = query.get(name) ?? fallback;
  if (!/^\d+$/.test(text)) throw new Error(`The query needs a whole number for "${name}".`);
  return Number(text);
}

const uploadPack = (...flags: string[]) => spawn("git", ["upload-pack", "--stateless-rpc", ...flags, REPOSITORY_DIR]);

const echo: Route = ({ socket, headers, method, url }, response) =>
  sendJson(response, {
    host: headers.host,
    serverName: (socket as TLSSocket).servername || null,
    ...localEnd(socket),
    method,
    path: url,
    headers,
  });

const ROUTES: Record<string, Route> = {
  "/bytes": (_, response, query) => {
    const sizeBytes = wholeNumber(query, "size");
    return pipeline(seededBytes(sizeBytes, query.get("seed") ?? ""), response.setHeader("content-length", sizeBytes));
  },
  "/endless": async (_, response, query) => {
    const intervalMs = wholeNumber(query, "intervalMs", "100");
    for (let line = 1; !response.destroyed; line++) {
      response.write(`${line}\n`);
      await sleep(intervalMs);
    }
  },
  "/digest": async (request, response) => {
    const hash = createHash("sha256");
    let bytes = 0;
    for await (const chunk of request) {
      hash.update(chunk);
      bytes += chunk.length;
    }
    sendJson(response, { bytes, sha256: hash.digest("hex") });
  },
  "/redirect": (_, response, query) => response.writeHead(302, { location: query.get("to") ?? "/" }).end(),
  "/repo.git/info/refs": (_, response) => {
    response.setHeader("content-type", "application/x-git-upload-pack-advertisement");
    response.write("001e# service=git-upload-pack\n0000");
    return pipeline(uploadPack("--advertise-refs").stdout, response);
  },
  "/repo.git/git-upload-pack": (request, response) => {
    const git = uploadPack();
    response.setHeader("content-type", "application/x-git-upload-pack-result");
    return Promise.all([pipeline(request, git.stdin), pipeline(git.stdout, response)]);
  },
  "/simple/lab-greeting/": (_, response) =>
    response.setHeader("content-type", "text/html").end(`<!doctype html><a href="/${WHEEL_NAME}">${WHEEL_NAME}</a>`),
  [`/${WHEEL_NAME}`]: (_, response) => pipeline(createReadStream(WHEEL_FILE), response),
};

export async function respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
  try {
    const { pathname, searchParams } = new URL(request.url ?? "/", "http://lab.test");
    await (ROUTES[pathname] ?? echo)(request, response, searchParams);
  } catch (error) {
    if (response.headersSent) response.destroy();
    else response.writeHead(400).end(`${(error as Error).message}\n`);
  }
}
