import { appendFileSync, readFileSync } from "node:fs";
import { TRAFFIC_LOG } from "./paths.js";

/** Something that reached a server of the lab. It is logged before it is answered. */
export interface Arrival {
  /** `tcp` is a connection to any port but DNS, `tls` a handshake's server name, `http` a request. */
  kind: "dns" | "tcp" | "tls" | "http" | "udp";
  /** The server's address. */
  address: string;
  port: number;
  /** The name looked up, the TLS server name or the Host header. */
  name?: string;
  /** The record type, the request's path or the start of the datagram. */
  detail?: string;
}

export function logArrival(arrival: Arrival): void {
  appendFileSync(TRAFFIC_LOG, `${JSON.stringify(arrival)}\n`);
}

export function readArrivals(containing = ""): Arrival[] {
  // What follows the last newline may be half written.
  const lines = readFileSync(TRAFFIC_LOG, "utf8").split("\n").slice(0, -1);
  const needle = containing.toLowerCase();
  return lines
    .map((line): Arrival => JSON.parse(line))
    .filter(({ name, detail }) => [name ?? "", detail ?? ""].some((text) => text.toLowerCase().includes(needle)));
}
