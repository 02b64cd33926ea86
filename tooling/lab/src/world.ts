/** Each namespace with an engine joins the stand-in internet on this link, under a host number of its own. */
export const LINK = {
  ipv4: (hostNumber: number) => `198.51.100.${hostNumber}`,
  ipv6: (hostNumber: number) => `2001:db8:1::${hostNumber}`,
};

const host = (hostNumber: number) => ({ ipv4: `203.0.113.${hostNumber}`, ipv6: `2001:db8::${hostNumber}` });

/** The stand-in internet's addresses. All but the link-local one are from the ranges set aside for documentation. */
export const ADDRESSES = {
  allowed: host(10),
  denied: host(20),
  other: host(30),
  registry: host(40),
  loginRegistry: host(41),
  dns: host(53),
  /** A second resolver, which no engine is told about. */
  otherDns: host(54),
  linkLocal: { ipv4: "169.254.77.1" },
} as const;

/** The only destinations that an engine's namespace has a route to. */
export const ROUTED_RANGES = { ipv4: ["203.0.113.0/24", "169.254.77.1/32"], ipv6: ["2001:db8::/64"] };

/** Open on the addresses `allowed`, `denied`, `other` and `linkLocal`. */
export const PORTS = {
  http: 80,
  https: 443,
  oddHttp: 8081,
  oddHttps: 9443,
  tcpEcho: 7,
  /** Sends `GREETING` before it reads anything, then echoes. */
  tcpGreeting: 2525,
  udpEcho: 7,
} as const;

/** The conformance kit's `network` option, for a provider that takes every kind of entry. */
export const KIT_NETWORK = {
  allowed: "http://allowed.test/",
  denied: "http://denied.test/",
  subdomain: "http://below.allowed.test/",
  otherPort: "http://allowed.test:8081/",
  ipv4: "http://203.0.113.30/",
  ipv6: "http://[2001:db8::30]/",
  deniedIpv6: "http://[2001:db8::20]/",
  stream: "http://allowed.test/endless?intervalMs=100",
};

export const GREETING = "220 lab ready\r\n";

/** An HTTP server on the engine's host, as a local model server would be. */
export const HOST_SERVER = {
  /** The host as containers on the default bridge see it, and what `host-gateway` stands for. */
  ipv4: "172.17.0.1",
  ipv6: "fd00:1ab::1",
  /** Bound to every address of the host. */
  port: 11434,
  /** Bound to the host's loopback only. */
  loopbackPort: 11435,
} as const;

export const REGISTRIES = {
  open: { host: "registry.test" },
  login: { host: "login-registry.test", username: "tester", password: "lab-password" },
} as const;

export interface NameRecord {
  ipv4?: string;
  ipv6?: string;
  alias?: string;
}

/** A name also answers for every name below it; the longest match wins. */
export const NAMES: Record<string, NameRecord> = {
  "allowed.test": ADDRESSES.allowed,
  "denied.test": ADDRESSES.denied,
  "other.test": ADDRESSES.other,
  "shared.test": ADDRESSES.allowed,
  "notallowed.test": ADDRESSES.denied,
  "alias.test": { alias: "other.test" },
  "ipv4.test": { ipv4: ADDRESSES.other.ipv4 },
  "ipv6.test": { ipv6: ADDRESSES.other.ipv6 },
  "loopback.test": { ipv4: "127.0.0.1", ipv6: "::1" },
  "link-local.test": ADDRESSES.linkLocal,
  "host.test": { ipv4: HOST_SERVER.ipv4, ipv6: HOST_SERVER.ipv6 },
  [REGISTRIES.open.host]: { ipv4: ADDRESSES.registry.ipv4 },
  [REGISTRIES.login.host]: { ipv4: ADDRESSES.loginRegistry.ipv4 },
};

/** A resolver on the loopback of each engine's host, where systemd-resolved would be. */
export const LOOPBACK_RESOLVER = "127.0.0.53";
