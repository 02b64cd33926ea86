import { connect, createServer, type Server, type Socket } from "node:net";
import { pipeline } from "node:stream";
import { listenOnLoopback } from "@paddock/stand-in-kit";
import type { Sandbox } from "./sandbox.js";
import { newId } from "./wire.js";

const UNAUTHORIZED = "HTTP/1.1 401 Unauthorized\r\nconnection: close\r\ncontent-length: 0\r\n\r\n";

/** Ways into a sandbox's ports. A TLS tunnel has an address, but nothing speaks TLS there. */
export class Ingress {
  private readonly servers: Server[] = [];

  /** With a token, the first request of each connection must carry it. */
  private async forward(sandbox: Sandbox, port: number, token?: string): Promise<URL> {
    const target = new URL((await sandbox.use((container) => container.endpoint(port))).url);
    const relay = (client: Socket): void => {
      pipeline(
        client,
        connect({ host: target.hostname, port: Number(target.port), allowHalfOpen: true }),
        client,
        () => {},
      );
    };
    const admit = (client: Socket): void => {
      client.on("error", () => {});
      client.once("data", (head) => {
        client.pause().unshift(head);
        if (new RegExp(`^authorization: Bearer ${token}\r$`, "im").test(head.toString("latin1"))) relay(client);
        else client.end(UNAUTHORIZED).resume();
      });
    };
    const server = createServer({ allowHalfOpen: true }, token ? admit : relay);
    this.servers.push(server);
    return new URL(await listenOnLoopback(server));
  }

  async connect(sandbox: Sandbox, port: number): Promise<{ url: string; token: string }> {
    const token = newId("ct");
    return { url: (await this.forward(sandbox, port, token)).origin, token };
  }

  async tunnelsOf(sandbox: Sandbox): Promise<object> {
    const tunnels = sandbox.order.definition.open.ports.map(async ({ port: innerPort, unencrypted }) => {
      const { hostname: host, port } = await this.forward(sandbox, innerPort);
      return { innerPort, host, port: Number(port), ...(unencrypted && { plainHost: host, plainPort: Number(port) }) };
    });
    return { tunnels: await Promise.all(tunnels) };
  }

  close(): void {
    for (const server of this.servers) server.close();
  }
}
