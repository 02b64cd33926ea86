import { createServer } from "node:net";
import dnsPacket, { type Answer, type Packet } from "dns-packet";
import { logArrival } from "../traffic.js";
import { NAMES } from "../world.js";
import { listen, serveUdp } from "./sockets.js";

const PORT = 53;
const NO_SUCH_NAME = 3;
const ttl = 5;

/** Undefined when the name does not exist. */
function lookUp(name: string, type: string): Answer[] | undefined {
  const labels = name.toLowerCase().split(".");
  const zone = labels.map((_, index) => labels.slice(index).join(".")).find((suffix) => Object.hasOwn(NAMES, suffix));
  if (zone === undefined) return undefined;
  const { ipv4, ipv6, alias } = NAMES[zone] ?? {};
  if (alias) return [{ name, ttl, type: "CNAME", data: alias }, ...(lookUp(alias, type) ?? [])];
  if (type === "A" && ipv4) return [{ name, ttl, type, data: ipv4 }];
  if (type === "AAAA" && ipv6) return [{ name, ttl, type, data: ipv6 }];
  return type === "TXT" ? [{ name, ttl, type, data: zone }] : [];
}

function answer(message: Buffer, address: string, encode: (packet: Packet) => Buffer): Buffer | undefined {
  try {
    const { id, questions = [] } = dnsPacket.decode(message);
    for (const { name, type } of questions) logArrival({ kind: "dns", address, port: PORT, name, detail: type });
    const answers = questions[0] && lookUp(questions[0].name, questions[0].type);
    const flags = dnsPacket.RECURSION_DESIRED | dnsPacket.RECURSION_AVAILABLE | (answers ? 0 : NO_SUCH_NAME);
    return encode({ type: "response", id, flags, questions, answers });
  } catch {
    // It got here, which a test of a leak needs to know even if it is not DNS.
    logArrival({ kind: "dns", address, port: PORT, detail: message.toString("utf8", 0, 200) });
    return undefined;
  }
}

export async function serveDns(address: string): Promise<void> {
  await serveUdp(address, PORT, (message) => answer(message, address, dnsPacket.encode));
  const server = createServer((socket) => {
    let pending = Buffer.alloc(0);
    socket.on("data", (chunk) => {
      pending = Buffer.concat([pending, chunk]);
      while (pending.length >= 2 && pending.length >= 2 + pending.readUInt16BE()) {
        const end = 2 + pending.readUInt16BE();
        const reply = answer(pending.subarray(2, end), address, dnsPacket.streamEncode);
        if (reply) socket.write(reply);
        pending = pending.subarray(end);
      }
    });
  });
  await listen(server, address, PORT);
}
