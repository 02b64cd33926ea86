import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { request } from "node:https";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { json } from "node:stream/consumers";
import { connect } from "node:tls";
import type { Namespace } from "./cluster.js";

/**
 * Stands between the provider and the real API server. `onCall` gets each call as a word, such as "POST pods", "exec" or
 * "watch", and can answer in the server's place by returning `{status, headers}`. `editPod` can change a new pod,
 * as an admission webhook does. `passesWatchLine` can delay or drop an event of a watch.
 */
export async function startProxy(
  { config, folder }: Namespace,
  {
    onCall = (_call: string): unknown => undefined,
    editPod = (_pod): unknown => undefined,
    passesWatchLine = (_line: string): unknown => true,
  } = {},
) {
  const [{ cluster }] = config.clusters;
  const target = {
    host: "127.0.0.1",
    port: Number(new URL(cluster.server).port),
    ca: atob(cluster["certificate-authority-data"]),
  };
  const calls: string[] = [];
  const [sockets, execs] = [new Set(), new Set()];
  const note = ({ method, url }) => {
    const [, name, subresource] = /\/pods(\/[^/?]+)?(?:\/(\w+))?/.exec(url) ?? [];
    calls.push(subresource ?? (url.includes("watch=true") ? "watch" : `${method} ${name ? "pod" : "pods"}`));
    return onCall(calls.at(-1));
  };

  async function* passLines(response) {
    let rest = "";
    for await (const text of response.setEncoding("utf8")) {
      const lines = (rest + text).split("\n");
      rest = lines.pop();
      for (const line of lines) if (await passesWatchLine(line)) yield `${line}\n`;
    }
  }

  const server = createServer(async (near, answer) => {
    const own = note(near);
    if (own) return void answer.writeHead(own.status, own.headers).end("Try again");
    const { method, url: path } = near;
    const { "content-length": _, ...headers } = near.headers;
    const pod = method === "POST" ? await json(near) : undefined;
    if (pod) editPod(pod);
    const far = request({ ...target, method, path, headers: { ...headers, host: target.host } }, (response) => {
      answer.writeHead(response.statusCode, response.headers).flushHeaders();
      if (path.includes("watch=true")) pipeline(response, passLines, answer, () => {});
      else pipeline(response, answer, () => {});
    });
    pipeline(pod ? [JSON.stringify(pod)] : near, far, () => {});
  });
  server.on("connection", (socket) => sockets.add(socket));
  server.on("upgrade", (near, socket) => {
    const own = note(near);
    if (own) return void socket.end(`HTTP/1.1 ${own.status} No\r\nretry-after: 1\r\ncontent-length: 0\r\n\r\n`);
    const far = connect(target);
    const headers = Object.entries(near.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    far.write(`GET ${near.url} HTTP/1.1\r\n${headers.join("")}\r\n`);
    execs.add(socket);
    pipeline(socket, far, socket, () => execs.delete(socket));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  const kubeconfig = join(folder, `proxy-${port}`);
  const clusters = [{ name: "lab", cluster: { server: `http://127.0.0.1:${port}`, "insecure-skip-tls-verify": true } }];
  await writeFile(kubeconfig, JSON.stringify({ ...config, clusters }));
  return {
    kubeconfig,
    calls,
    execs,
    cutExecs() {
      for (const socket of execs) socket.destroy();
    },
    [Symbol.dispose]() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
