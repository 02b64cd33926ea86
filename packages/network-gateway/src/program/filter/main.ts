// The only process that parses what sandboxes send. It runs as an ordinary user, with no capabilities.
import type { Socket as DatagramSocket } from "node:dgram";
import { lookup, Resolver } from "node:dns/promises";
import { readFileSync } from "node:fs";
import { Server } from "node:net";
import { type FilterCalls, HOST_NAME, type SupervisorCalls } from "../../protocol.js";
import { openChannel } from "../channel.js";
import { ROLE } from "../role.js";
import { forwardQueries } from "./dns-forwarder.js";
import { GroupNames } from "./group-names.js";
import { SandboxFilter } from "./sandbox-filter.js";

const filters = new Map<string, SandboxFilter>();
/** By the sandbox's address. */
const groups = new Map<string, { sandbox: string; names: GroupNames }>();
const upstream = new Resolver({ timeout: 2000, tries: 3 });
const resolverFile = ROLE === "sidecar" ? readFileSync("/etc/resolv.conf", "utf8") : "";
const searchDomains = /^search\s+(.*)/m.exec(resolverFile)?.[1]?.split(/\s+/);
/** Empty on an engine that has no name for its host. */
const hostGateway = (ROLE === "host" ? lookup(HOST_NAME, { all: true }) : Promise.resolve([])).then(
  (found) => found.map(({ address }) => address),
  () => [],
);

function filterOf(sandbox: string): SandboxFilter {
  const filter = filters.get(sandbox) ?? new SandboxFilter(sandbox, supervisor, upstream, searchDomains);
  filters.set(sandbox, filter);
  return filter;
}

const supervisor = openChannel<SupervisorCalls>(process, {
  serve({ sandbox }, socket) {
    if (socket instanceof Server) filterOf(sandbox).serveConnections(socket);
    else filterOf(sandbox).serveDatagrams(socket as DatagramSocket);
  },
  async forwardQueries() {
    const [server] = upstream.getServers();
    if (!server) throw new Error("the gateway has no resolver");
    await forwardQueries(server, (address) => groups.get(address)?.names);
    return hostGateway;
  },
  setGroup({ sandbox, address, hosts }) {
    const names = new GroupNames(hosts);
    groups.set(address, { sandbox, names });
    filterOf(sandbox).setGroup(names);
  },
  async setPolicy({ sandbox, policy, surroundings }) {
    return filterOf(sandbox).setPolicy(policy, surroundings, await hostGateway);
  },
  collect: ({ sandbox }) => filterOf(sandbox).blocked.drain(),
  close({ sandbox }) {
    filters.get(sandbox)?.close();
    filters.delete(sandbox);
    for (const [address, group] of groups) if (group.sandbox === sandbox) groups.delete(address);
  },
} satisfies FilterCalls);

process.once("disconnect", () => process.exit());
