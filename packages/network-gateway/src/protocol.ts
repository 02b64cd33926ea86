import type { BlockedTraffic, NetworkPolicy } from "@paddock/core/provider";

/** The name by which a sandbox reaches the engine's host. */
export const HOST_NAME = "host.docker.internal";

/** Where the gateway answers the DNS queries of the sandboxes that it connects. No real network uses 240.0.0.0/4. */
export const RESOLVER_ADDRESS = "250.212.0.53";

/**
 * A `host` gateway serves many sandboxes from outside. The other two share one sandbox's network namespace, as in a
 * pod: a `sidecar` enforces policies and carries endpoints, and a `carrier` only carries endpoints.
 */
export type GatewayRole = "host" | "sidecar" | "carrier";

/** The network around a sandbox. */
export interface Surroundings {
  /** CIDRs that contain only the host and other sandboxes. Empty on a network that the user supplied. */
  peerRanges: string[];
  hostAddresses: string[];
  /** Makes a `public` sandbox refuse incoming connections too. Its rules must be in force before its first connection. */
  takesOnlyReplies?: boolean;
}

/** What a sandbox has to know once the gateway has connected it. */
export interface Connection {
  addresses: string[];
  /** The addresses of `HOST_NAME`. */
  hostAddresses: string[];
  /** The `search` and `options` lines of the gateway's own resolv.conf. */
  resolverSettings: string[];
}

/** A member of a sandbox's group. Members have only IPv4 among themselves. */
export interface GroupHost {
  address: string;
  names: string[];
}

export interface Membership {
  /** The members that the sandbox may send to, itself included. */
  peers: { sandbox: string; names: string[] }[];
  /** Whether the gateway refuses everything else. */
  isInternal: boolean;
}

export interface Blocked extends BlockedTraffic {
  count: number;
  /** How long ago the first attempt was. The engine's clock may differ from the caller's. */
  ageMs: number;
}

export interface BlockedReport {
  traffic: Blocked[];
  /** The number of attempts that did not fit in the list. */
  unlistedCount: number;
}

export interface Applied {
  /** Whether a program that only reads from a blocked connection gets a reset. In both cases no data passes. */
  resetsReaders: boolean;
}

/** What a Paddock process asks of its gateway. Each call is a POST of JSON over HTTP/2 on the gateway's stdio. */
export interface GatewayCalls {
  ping(request: Record<string, never>): Promise<void>;
  /** Asks the kernel to validate a rule set, without applying it. */
  rehearse(request: Record<string, never>): Promise<void>;
  /** Makes the gateway a router for `connect`. It needs `ip`, and the routing settings in `REQUIREMENTS`. */
  startRouting(request: { surroundings: Surroundings }): Promise<void>;
  /**
   * Opens the network namespace of a process on the engine's host, or without `pid` the gateway's own. `expectsRules`
   * makes the first `apply` faster.
   */
  open(request: { sandbox: string; pid?: number; expectsRules: boolean }): Promise<void>;
  /** Gives a sandbox with no interface one that leads through the gateway. It lasts as long as the sandbox. */
  connect(request: { sandbox: string; wantsIpv6: boolean }): Promise<Connection>;
  /**
   * Lets a sandbox reach and resolve its peers under every policy. They must all be connected, and each must join too.
   * Call it before the first `apply`.
   */
  join(request: { sandbox: string } & Membership): Promise<GroupHost[]>;
  /** Blocks all traffic of a sandbox before it gets its first interface. */
  seal(request: { sandbox: string }): Promise<void>;
  apply(request: { sandbox: string; policy: NetworkPolicy; surroundings: Surroundings }): Promise<Applied>;
  /** What was blocked since the last such call. */
  collect(request: { sandbox: string }): Promise<BlockedReport>;
  /** Releases the namespace. Its rules stay in place. */
  close(request: { sandbox: string }): Promise<void>;
  /** Listens on the sandbox's loopback for a reverse endpoint, and returns the port. */
  listen(request: { sandbox: string; maxConnections: number }): Promise<number>;
  /** Resets that listener's connections too. */
  stopListening(request: { sandbox: string; port: number }): Promise<void>;
  /**
   * Resets a tunnel from the gateway's side. Many resets by the client would trigger the HTTP/2 library's flood
   * protection.
   */
  hangUp(request: { streamId: number }): Promise<void>;
}

/** The streams that are not calls. Each has the headers `sandbox` and `port`. */
export const STREAM_PATHS = {
  /** Carries one TCP connection into a sandbox. */
  tunnel: "/tunnel",
  /** Has one byte for each connection that a listener gets. */
  arrivals: "/arrivals",
  /** Carries one of those connections out of the sandbox. */
  accept: "/accept",
};

/** Wide windows, so that a tunnel is not slowed by the round trip to the engine. Memory is in MB. */
export const HTTP2_OPTIONS = { maxSessionMemory: 4096, settings: { initialWindowSize: 2 ** 20 } };
export const HTTP2_SESSION_WINDOW_BYTES = 2 ** 26;

export type Family = 4 | 6;

/** The ports of the filter's sockets on a sandbox's loopback. A sandbox without IPv6 has no entry for it. */
export type ListenerPorts = Partial<Record<Family, { tcp: number; udp: number }>>;

export interface Destination {
  address: string;
  port: number;
}

/** A name, a wildcard, an address or a CIDR. Without a port, it covers every port. */
export interface Target {
  host: string;
  port?: number | undefined;
}

/** What the kernel has to know about the addresses of a policy's names. */
export interface Resolved {
  /** Addresses of allowed names. TCP for them goes to the filter. */
  named: string[];
  /** Addresses of denied names, with the port if only that is denied. */
  denied: Target[];
}

/** What the supervisor asks of the filter. */
export interface FilterCalls {
  /** A listening socket is passed with the call. */
  serve(request: { sandbox: string }, socket: unknown): void;
  /** Starts to answer DNS queries at `RESOLVER_ADDRESS`, and returns the addresses of `HOST_NAME`. */
  forwardQueries(request: Record<string, never>): Promise<string[]>;
  /** Answers for these names from now on. `address` is the sandbox's own. */
  setGroup(request: { sandbox: string; address: string; hosts: GroupHost[] }): void;
  /** Closes the connections that the policy forbids, and returns the addresses that its names have resolved to. */
  setPolicy(request: { sandbox: string; policy: NetworkPolicy; surroundings: Surroundings }): Promise<Resolved>;
  collect(request: { sandbox: string }): BlockedReport;
  close(request: { sandbox: string }): void;
}

/** All that the filter can ask of the supervisor. */
export interface SupervisorCalls {
  /** Adds the addresses in a DNS answer to the rules in force. */
  admit(request: { sandbox: string; resolved: Resolved }): Promise<void>;
  /** The original destination of the connection from this port, before it was redirected to the filter. */
  destinationOf(request: { sandbox: string; family: Family; sourcePort: number }): Promise<Destination | undefined>;
}

/** What the supervisor asks of a process inside a sandbox's network namespace. Each answer is a socket. */
export interface InsideCalls {
  listen(request: { family: Family; protocol: "tcp" | "udp" }): Promise<unknown>;
  dial(request: { port: number }): Promise<unknown>;
}
