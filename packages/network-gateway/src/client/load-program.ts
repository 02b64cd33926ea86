import { readdir, readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { GatewayRole } from "../protocol.js";

/** What the gateway's container needs. Its root file system can be read-only. */
export const REQUIREMENTS = {
  writableFolder: "/paddock",
  /** It finds a sandbox's namespace (PTRACE), enters it (SYS_ADMIN), sets rules, and starts the filter unprivileged. */
  capabilities: ["SYS_PTRACE", "SYS_ADMIN", "NET_ADMIN", "SETUID", "SETGID", "KILL"],
  /** A sidecar enters no namespace. A carrier needs no capability at all. */
  sidecarCapabilities: ["NET_ADMIN", "SETUID", "SETGID"],
  /** Only a gateway that connects sandboxes needs these. `rp_filter` stops a sandbox from using another's address. */
  routingSysctls: {
    "net.ipv4.ip_forward": "1",
    "net.ipv4.conf.all.rp_filter": "1",
    "net.ipv4.ip_unprivileged_port_start": "0",
  },
  ipv6RoutingSysctls: { "net.ipv6.conf.all.forwarding": "1", "net.ipv6.conf.default.disable_ipv6": "0" },
} as const;

/** Reads exactly the gateway's files from the start of stdin. The rest of the stream is HTTP/2. */
const BOOTSTRAP = `const fs = require("node:fs");
const code = Buffer.alloc(Number(process.argv[1]));
for (let at = 0; at < code.length; ) at += fs.readSync(0, code, at, code.length - at) || process.exit();
fs.mkdirSync("${REQUIREMENTS.writableFolder}", { recursive: true });
for (const [name, text] of JSON.parse(code)) fs.writeFileSync("${REQUIREMENTS.writableFolder}/" + name, text);
process.execArgv = [];
require("${REQUIREMENTS.writableFolder}/supervisor.cjs");`;

export interface GatewayProgram {
  command: string[];
  /** The first bytes for the command's stdin. */
  input: Buffer;
}

/** The code is sent at each start, so the client and the program always match, and one image serves every version. */
export async function loadProgram(role: GatewayRole = "host"): Promise<GatewayProgram> {
  const manifest = createRequire(import.meta.url).resolve("@paddock/network-gateway/package.json");
  const folder = join(dirname(manifest), "dist", "program");
  const files = (await readdir(folder)).map(async (name) => [name, await readFile(join(folder, name), "utf8")]);
  const input = Buffer.from(JSON.stringify(await Promise.all(files)));
  return { command: ["node", "--eval", BOOTSTRAP, `${input.length}`, role], input };
}
