import type { Socket as DatagramSocket } from "node:dgram";
import { createServer, type Server, type Socket } from "node:net";
import { networkInterfaces } from "node:os";
import type { NetworkPolicy } from "@paddock/core/provider";
import ipaddr from "ipaddr.js";
import { cut } from "../../cut.js";
import { type Destination, HOST_NAME, type Resolved, type SupervisorCalls, type Surroundings } from "../../protocol.js";
import type { Call } from "../channel.js";
import { Allowlist } from "./allowlist.js";
import { BlockedLog } from "./blocked-log.js";
import { Denylist } from "./denylist.js";
import type { GroupNames } from "./group-names.js";
import { normaliseName } from "./host-list.js";
import type { HostRules } from "./host-rules.js";
import { Refusal } from "./input.js";
import { relay } from "./relay.js";
import { answerQuery, answerStream, type Lookups, MAX_DATAGRAM_BYTES } from "./resolver.js";

// One filter serves every sandbox of a process, so each gets a bounded share.
const MAX_CONNECTIONS = 1024;
const MAX_PENDING_LOOKUPS = 256;
const MAX_NAMED_ADDRESSES = 8192;
const MAX_NAMES_KEPT = 32;
const DNS_PORT = 53;

const canonical = (address: string): string => ipaddr.parse(address).toString();

function combine(parts: readonly Resolved[]): Resolved {
  return { named: parts.flatMap(({ named }) => named), denied: parts.flatMap(({ denied }) => denied) };
}

/** The unprivileged half of one sandbox's policy: its DNS resolver, and the connections whose names it checks. */
export class SandboxFilter {
  readonly blocked: BlockedLog;
  private rules: HostRules = new Allowlist(
    { network_mode: "no-network", allowed_hosts: [] },
    { peerRanges: [], hostAddresses: [] },
  );
  /** The names that led to each address, least recently used first. */
  private readonly named = new Map<string, Set<string>>();
  /** For each address, the kernel's entries that were asked for under this policy, by their JSON. */
  private readonly admitted = new Map<string, Map<string, Promise<void>>>();
  private readonly listeners: (Server | DatagramSocket)[] = [];
  /** Each open connection, with its destination and the names that it has asked for. */
  private readonly connections = new Map<Socket, { destination: Destination; names: Set<string> } | undefined>();
  private readonly lookups: Lookups;
  private pendingLookups = 0;

  constructor(
    private readonly sandbox: string,
    private readonly supervisor: Call<SupervisorCalls>,
    upstream: Lookups["upstream"],
    searchDomains: readonly string[] = [],
  ) {
    this.blocked = new BlockedLog(searchDomains);
    const mayLookUp = (name: string): boolean => {
      if (this.rules.resolves(name)) return true;
      this.blocked.add({ host: name, port: null, protocol: "dns" });
      return false;
    };
    this.lookups = { upstream, mayLookUp, admit: (name, addresses) => this.admit(name, addresses.map(canonical)) };
  }

  setGroup(group: GroupNames): void {
    this.lookups.group = group;
  }

  private remember(name: string, address: string): void {
    const names = this.named.get(address) ?? new Set();
    this.named.delete(address);
    this.named.set(address, names.size < MAX_NAMES_KEPT ? names.add(name) : names);
    if (this.named.size <= MAX_NAMED_ADDRESSES) return;
    const [oldest = ""] = this.named.keys();
    this.named.delete(oldest);
    this.admitted.delete(oldest);
  }

  private namesOf(address: string): string[] {
    return [...(this.named.get(address) ?? [])];
  }

  /** Resolves once the kernel has the entries for this address of the name. */
  private async updateKernel(name: string, address: string): Promise<void> {
    const resolved = this.rules.kernelEntries(name, address);
    if (resolved.named.length + resolved.denied.length === 0) return;
    const key = JSON.stringify(resolved);
    const updates = this.admitted.get(address) ?? new Map<string, Promise<void>>();
    const update = updates.get(key) ?? this.supervisor("admit", { sandbox: this.sandbox, resolved });
    this.admitted.set(address, updates.set(key, update));
    await update.catch((error: unknown) => {
      updates.delete(key);
      throw error;
    });
  }

  private async admit(name: string, addresses: string[]): Promise<string[]> {
    // The policy may have changed while the query was on its way.
    const told = addresses.filter((address) => this.rules.resolves(name) && this.rules.tells(name, address));
    if (told.length < addresses.length) this.blocked.add({ host: name, port: null, protocol: "dns" });
    const followed = told.filter((address) => this.rules.follows(name, address));
    for (const address of followed) this.remember(name, address);
    await Promise.all(followed.map((address) => this.updateKernel(name, address)));
    return told;
  }

  /**
   * `hostGateway` is the host's entry in the sandbox's /etc/hosts, so the resolver never sees a query for that name.
   */
  setPolicy(policy: NetworkPolicy, surroundings: Surroundings, hostGateway: string[]): Resolved {
    const around = { ...surroundings, hostAddresses: [...surroundings.hostAddresses, ...hostGateway] };
    const isOpen = policy.network_mode === "public" || policy.network_mode === "denylist";
    const interfaces = Object.values(networkInterfaces()).flatMap((addresses) => addresses ?? []);
    const denylist = isOpen ? new Denylist(policy, around, interfaces) : undefined;
    const rules: HostRules = denylist ?? new Allowlist(policy, around);
    this.rules = rules;
    for (const address of hostGateway) this.remember(HOST_NAME, canonical(address));
    for (const [address, names] of this.named) {
      for (const name of names) if (!rules.follows(name, address)) names.delete(name);
      if (names.size === 0) this.named.delete(address);
    }
    this.admitted.clear();
    for (const [socket, asked] of this.connections) {
      if (asked && !rules.keeps(asked.destination, this.namesOf(asked.destination.address), [...asked.names]))
        cut(socket);
    }
    const entries = [...this.named].flatMap(([address, names]) =>
      [...names].map((name) => rules.kernelEntries(name, address)),
    );
    return combine([...entries, { named: [], denied: denylist?.deniedOnHost ?? [] }]);
  }

  serveDatagrams(socket: DatagramSocket): void {
    this.listeners.push(socket);
    // A datagram may be lost for any reason, and the client asks again.
    const drop = (): void => {};
    socket.on("error", drop).on("message", (query, { address, port }) => {
      if (this.pendingLookups >= MAX_PENDING_LOOKUPS) return;
      this.pendingLookups++;
      answerQuery(query, MAX_DATAGRAM_BYTES, this.lookups)
        .then((answer) => answer && socket.send(answer, port, address))
        .catch(drop)
        .finally(() => this.pendingLookups--);
    });
  }

  serveConnections(listener: Server): void {
    const server = createServer({ allowHalfOpen: true, pauseOnConnect: true, noDelay: true }, (client) => {
      client.on("error", () => client.destroy());
      if (this.connections.size >= MAX_CONNECTIONS) return cut(client);
      this.connections.set(client, undefined);
      client.once("close", () => this.connections.delete(client));
      this.accept(client).catch(() => cut(client));
    });
    // A failed accept affects only that one client.
    this.listeners.push(server.on("error", (error) => console.error(error.message)).listen(listener));
  }

  private async accept(client: Socket): Promise<void> {
    const source = { family: client.remoteFamily === "IPv6" ? 6 : 4, sourcePort: client.remotePort ?? 0 } as const;
    const destination = await this.supervisor("destinationOf", { sandbox: this.sandbox, ...source });
    if (!destination || client.destroyed) return cut(client);
    if (destination.port === DNS_PORT) return answerStream(client, this.lookups);
    this.forward(client, { address: canonical(destination.address), port: destination.port });
  }

  private forward(client: Socket, destination: Destination): void {
    const { address, port } = destination;
    const onRefusal = ({ host = address }: { host?: string | undefined }): void =>
      this.blocked.add({ host, port, protocol: "tcp" });
    if (!this.rules.relays(destination, this.namesOf(address))) {
      onRefusal({});
      cut(client);
      return;
    }
    const names = new Set<string>();
    const checkName = (asked: string): void => {
      const name = normaliseName(asked);
      if (!this.rules.allows(name, port)) throw new Refusal("the name is not allowed", name);
      if (names.add(name).size > MAX_NAMES_KEPT) throw new Refusal("one connection asked for too many names", name);
    };
    this.connections.set(client, { destination, names });
    relay(client, destination, { checkName, onRefusal });
  }

  close(): void {
    for (const listener of this.listeners) listener.close();
    for (const socket of this.connections.keys()) cut(socket);
  }
}
