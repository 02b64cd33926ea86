import type { Socket as DatagramSocket } from "node:dgram";
import { type AddressInfo, isIPv4, type Server, type Socket } from "node:net";
import type { NetworkPolicy } from "@paddock/core/provider";
import type {
  Applied,
  BlockedReport,
  Connection,
  Destination,
  Family,
  FilterCalls,
  GroupHost,
  ListenerPorts,
  Resolved,
  Surroundings,
} from "../protocol.js";
import type { Call } from "./channel.js";
import { Namespace } from "./namespace.js";
import { proveRules } from "./prove-rules.js";
import { RefusalRecords, readDestinations } from "./records.js";
import { ReverseListener } from "./reverse-listener.js";
import { FILTER_GROUP_ID, FILTER_USER_ID, ROLE } from "./role.js";
import type { Link, Router } from "./router.js";
import {
  admissions,
  declarations,
  denials,
  isPacketChangeRefusal,
  type RuleSettings,
  recordFlushes,
  ruleSet,
  TABLE,
} from "./rules.js";
import { Turns } from "./turns.js";

const INSIDE_LINGER_MS = 30_000;
const LIST = ["--json", "--numeric-protocol", "list"];

/** The privileged half of one sandbox's policy. It never reads what the sandbox sends. */
export class Sandbox {
  private readonly namespace: Namespace;
  private readonly records = new RefusalRecords();
  private readonly changes = new Turns();
  private readonly listings = { 4: new Turns(), 6: new Turns() };
  private readonly toAdmit: Resolved[] = [];
  private readonly reverseListeners = new Map<number, ReverseListener>();
  private isClosed = false;
  private listeners: Promise<ListenerPorts> | undefined;
  private link: Link | undefined;
  private group: { addresses: string[]; leave(): Promise<unknown> } | undefined;
  private hasTable = false;
  private mayChangePackets = true;

  constructor(
    private readonly id: string,
    { pid, expectsRules }: { pid?: number; expectsRules: boolean },
    private readonly filter: Call<FilterCalls>,
  ) {
    this.namespace = new Namespace(pid);
    // The first `apply` waits for these, and reports a failure.
    this.listeners = expectsRules ? this.listen() : undefined;
    this.listeners?.catch(() => {});
  }

  connect(router: Router, wantsIpv6: boolean): Promise<Connection> {
    return this.changes.take(async () => {
      this.link = await router.connect(this.namespace, wantsIpv6);
      const { addresses, hostAddresses, resolverSettings } = this.link;
      return { addresses, hostAddresses, resolverSettings };
    });
  }

  join(
    router: Router,
    peers: readonly { sandbox: Sandbox; names: string[] }[],
    isInternal: boolean,
  ): Promise<GroupHost[]> {
    const linkOf = ({ link }: Sandbox): Link => {
      if (!link) throw new Error("a member of the group is not connected");
      return link;
    };
    const addressOf = (sandbox: Sandbox): string => linkOf(sandbox).addresses.find(isIPv4) as string;
    return this.changes.take(async () => {
      const hosts = peers.map(({ sandbox, names }) => ({ address: addressOf(sandbox), names }));
      const leave = await router.join(
        linkOf(this),
        peers.map(({ sandbox }) => linkOf(sandbox)),
        isInternal,
      );
      this.group = { addresses: hosts.map(({ address }) => address), leave };
      await this.filter("setGroup", { sandbox: this.id, address: addressOf(this), hosts });
      return hosts;
    });
  }

  private async load(settings: Omit<RuleSettings, "mayChangePackets" | "groupAddresses" | "filterIds">): Promise<void> {
    const rules = ruleSet({
      ...settings,
      groupAddresses: this.group?.addresses,
      mayChangePackets: this.mayChangePackets,
      filterIds: ROLE === "sidecar" ? { uid: FILTER_USER_ID, gid: FILTER_GROUP_ID } : undefined,
    });
    try {
      await this.namespace.nft(["--file", "-"], `${this.hasTable ? "" : declarations()}${rules}`);
      this.hasTable = true;
    } catch (error) {
      if (!isPacketChangeRefusal(error as Error)) throw error;
      this.mayChangePackets = false;
      await this.load(settings);
    }
  }

  /** The filter serves sockets on the sandbox's own loopback, so it needs no route to the sandbox. */
  private listen(): Promise<ListenerPorts> {
    return this.namespace.withInside(0, async (inside) => {
      const portOf = async (family: Family, protocol: "tcp" | "udp"): Promise<number | undefined> => {
        const socket = (await inside("listen", { family, protocol })) as Server | DatagramSocket | undefined;
        if (!socket) return undefined;
        const { port } = socket.address() as AddressInfo;
        await this.filter("serve", { sandbox: this.id }, socket);
        return port;
      };
      const ports: ListenerPorts = {};
      for (const family of [4, 6] as const) {
        const [tcp, udp] = await Promise.all([portOf(family, "tcp"), portOf(family, "udp")]);
        if (tcp && udp) ports[family] = { tcp, udp };
      }
      return ports;
    });
  }

  seal(): Promise<void> {
    const policy: NetworkPolicy = { network_mode: "no-network", allowed_hosts: [] };
    const surroundings = { peerRanges: [], hostAddresses: [] };
    return this.changes.take(() => this.load({ policy, surroundings, listeners: {}, named: [], denied: [] }));
  }

  /**
   * Updates the filter first and the kernel second. Traffic that passes in between is allowed by the old or the new
   * policy.
   */
  apply(policy: NetworkPolicy, surroundings: Surroundings): Promise<Applied> {
    return this.changes.take(async () => {
      const resolved = await this.filter("setPolicy", { sandbox: this.id, policy, surroundings });
      this.listeners ??= this.listen();
      await this.load({ policy, surroundings, listeners: await this.listeners, ...resolved });
      if (ROLE === "sidecar") await proveRules();
      return { resetsReaders: this.mayChangePackets };
    });
  }

  admit(resolved: Resolved): Promise<void> {
    this.toAdmit.push(resolved);
    return this.changes.share(async () => {
      const batch = this.toAdmit.splice(0);
      const script = admissions(batch.flatMap(({ named }) => named)) + denials(batch.flatMap(({ denied }) => denied));
      await this.namespace.nft(["--file", "-"], script);
    });
  }

  /** Node cannot read a socket's original destination, so an nftables rule records it in a set. */
  async destinationOf(family: Family, sourcePort: number): Promise<Destination | undefined> {
    const set = family === 6 ? 6 : 4;
    const list = (): Promise<string> => this.namespace.nft([...LIST, `set ${TABLE} diverted${set}`]);
    return (await this.listings[set].share(() => list().then(readDestinations))).get(sourcePort);
  }

  collect(): Promise<BlockedReport> {
    return this.changes.take(async () => {
      const [byFilter, byKernel] = await Promise.all([
        this.filter("collect", { sandbox: this.id }),
        this.namespace.nft([...LIST, `table ${TABLE}`]).then((json) => this.records.readNew(json)),
      ]);
      if (this.records.isCrowded) {
        await this.namespace.nft(["--file", "-"], recordFlushes());
        this.records.restart();
      }
      return {
        traffic: [...byFilter.traffic, ...byKernel.traffic],
        unlistedCount: byFilter.unlistedCount + byKernel.unlistedCount,
      };
    });
  }

  dial(port: number): Promise<Socket> {
    return this.namespace.withInside(INSIDE_LINGER_MS, (inside) => inside("dial", { port }) as Promise<Socket>);
  }

  async listenForHost(maxConnections: number): Promise<number> {
    const request = { family: 4, protocol: "tcp" } as const;
    const server = (await this.namespace.withInside(0, (inside) => inside("listen", request))) as Server;
    const { port } = server.address() as AddressInfo;
    this.reverseListeners.set(port, new ReverseListener(server, maxConnections));
    // A listener would keep the namespace alive.
    if (this.isClosed) this.stopListening(port);
    return port;
  }

  listenerOn(port: number): ReverseListener {
    const listener = this.reverseListeners.get(port);
    if (!listener) throw new Error("the reverse endpoint is closed");
    return listener;
  }

  stopListening(port: number): void {
    this.reverseListeners.get(port)?.close();
    this.reverseListeners.delete(port);
  }

  close(): Promise<void> {
    this.isClosed = true;
    for (const port of this.reverseListeners.keys()) this.stopListening(port);
    this.namespace.close();
    return this.changes.take(async () => {
      this.link?.release();
      // A socket that reached the filter after its `close` would keep the namespace alive.
      await Promise.allSettled([this.listeners]);
      await Promise.all([this.filter("close", { sandbox: this.id }), this.group?.leave()]);
    });
  }
}
