import { createSocket } from "node:dgram";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { networkInterfaces } from "node:os";
import type { InsideCalls } from "../protocol.js";

const LOOPBACK = { 4: "127.0.0.1", 6: "::1" };

function ownAddresses(): string[] {
  const entries = Object.values(networkInterfaces()).flatMap((list) => list ?? []);
  return entries.filter(({ internal, scopeid }) => !internal && !scopeid).map(({ address }) => address);
}

/** They act on the network namespace of the process that runs them. */
export const insideCalls: InsideCalls = {
  async listen({ family, protocol }) {
    const host = LOOPBACK[family];
    const socket = protocol === "tcp" ? createServer().listen(0, host) : createSocket(`udp${family}`).bind(0, host);
    try {
      await once(socket, "listening");
      return socket;
    } catch (error) {
      const lacksIpv6 = ["EADDRNOTAVAIL", "EAFNOSUPPORT"].includes((error as NodeJS.ErrnoException).code ?? "");
      if (family === 6 && lacksIpv6) return undefined;
      throw error;
    }
  },

  async dial({ port }) {
    const failures: Error[] = [];
    for (const host of [LOOPBACK[4], LOOPBACK[6], ...ownAddresses()]) {
      // Paused, or a server's greeting would be read here and lost.
      const socket = connect({ host, port, noDelay: true }).pause();
      try {
        await once(socket, "connect");
        return socket;
      } catch (error) {
        failures.push(error as Error);
      }
    }
    throw failures[0];
  },
};
