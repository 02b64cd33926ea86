import { createSocket, type Socket as UdpSocket } from "node:dgram";
import { once } from "node:events";
import { createServer, isIPv6, type Server, type Socket } from "node:net";
import { logArrival } from "../traffic.js";

export function localEnd(socket: Socket): { address: string; port: number } {
  return { address: socket.localAddress?.replace("::ffff:", "") ?? "", port: socket.localPort ?? 0 };
}

export async function listen(server: Server, address: string, port: number): Promise<void> {
  // Tests cut connections on purpose.
  server.on("connection", (socket) => socket.on("error", () => socket.destroy()));
  await once(server.listen(port, address), "listening");
}

export function listenLogged(server: Server, address: string, port: number): Promise<void> {
  server.prependListener("connection", (socket) => logArrival({ kind: "tcp", ...localEnd(socket) }));
  return listen(server, address, port);
}

/** One socket for each address, so that a reply comes from the address that was asked. */
export async function serveUdp(
  address: string,
  port: number,
  answer: (datagram: Buffer) => Buffer | undefined,
): Promise<void> {
  const socket: UdpSocket = createSocket(isIPv6(address) ? "udp6" : "udp4", (datagram, peer) => {
    const reply = answer(datagram);
    if (reply && peer.port !== 0) socket.send(reply, peer.port, peer.address, (error) => error && console.error(error));
  });
  await once(socket.bind(port, address), "listening");
}

export function createTcpEcho(greeting = ""): Server {
  return createServer({ allowHalfOpen: true }, (socket) => {
    socket.write(greeting);
    socket.pipe(socket);
  });
}

export function serveUdpEcho(address: string, port: number): Promise<void> {
  return serveUdp(address, port, (datagram) => {
    logArrival({ kind: "udp", address, port, detail: datagram.toString("utf8", 0, 200) });
    return datagram;
  });
}
