import { isIP } from "node:net";
import type { NetworkPolicy } from "@paddock/core/provider";
import type { Family, ListenerPorts, Resolved, Surroundings, Target } from "../protocol.js";
import { isName, targetsOf } from "./targets.js";

export const TABLE = "inet paddock";
/** A record's age is this lifetime minus the time that it has left. */
export const RECORD_LIFETIME_SECONDS = 30 * 86_400;
export const MAX_RECORDS = 4096;

/** A sidecar's rules drop datagrams to this place, which shows that they are in force. */
export const CANARY = { address: "127.212.0.9", port: 9 };
/** The conntrack mark of the filter's connections. Service meshes use the lower bits. */
const FILTER_MARK = "0x20000000";

const FAMILIES = [
  { family: 4, ip: "ip", loopback: "127.0.0.1", loopbackRange: "127.0.0.0/8" },
  { family: 6, ip: "ip6", loopback: "[::1]", loopbackRange: "::1" },
] as const;
type FamilyWords = (typeof FAMILIES)[number];

/** Docker's embedded resolver is on loopback, but it forwards DNS queries to the outside. */
const ENGINE_RESOLVER = "127.0.0.11";
/** By number, since an image may have no /etc/protocols. */
const [ICMP, IGMP, ICMP_V6] = [1, 2, 58];
const QUIC_PORT = 443;
const OPENS = "tcp flags & (syn | ack) == syn";
const RESETS = "tcp flags & rst == rst";
export const FINDS_NEIGHBOURS =
  "icmpv6 type { nd-neighbor-solicit, nd-neighbor-advert, mld-listener-query, mld-listener-report, mld2-listener-report }";

/**
 * If a blocked connection's packets were dropped, a program that only reads would wait forever. With invalid sequence
 * numbers, the socket discards the data and sends an ACK, and the outbound chain answers that with a reset.
 */
const SPOILS_NUMBERS = "tcp sequence set 0 tcp ackseq set 0 accept";

export const REFUSALS = ["meta l4proto tcp reject with tcp reset", "reject with icmpx type admin-prohibited"];

const CHAINS = {
  // Runs before Docker's own chain, which would redirect DNS queries to Docker's resolver.
  divert: "type nat hook output priority -110;",
  outbound: "type filter hook output priority 0;",
  leaving: "type filter hook postrouting priority 0;",
  inbound: "type filter hook input priority 0;",
  record: "",
  refuse: "",
  sever: "",
};
type Rules = Partial<Record<keyof typeof CHAINS, string[]>>;

export interface RuleSettings extends Resolved {
  policy: NetworkPolicy;
  surroundings: Surroundings;
  listeners: ListenerPorts;
  /** The members of its group that the sandbox reaches under every policy. */
  groupAddresses?: readonly string[] | undefined;
  /** Newer kernels let no rule change a packet inside a user namespace, as on a rootless engine. */
  mayChangePackets: boolean;
  /** Set if the filter's own traffic passes through these rules. */
  filterIds?: { uid: number; gid: number } | undefined;
}

/** Accepts only addresses and CIDRs, so that no other text can be injected into a rule. */
function ofFamily(entries: readonly string[], family: Family): string[] {
  return entries.filter((entry) => isIP(/^([\da-f.:]+)(?:\/\d{1,3})?$/.exec(entry)?.[1] ?? "") === family);
}

const eachFamily = (rules: (words: FamilyWords) => string[]): string[] => FAMILIES.flatMap(rules);
const withSet = (entries: string[], rule: (set: string) => string): string[] =>
  entries.length > 0 ? [rule(`{ ${entries.join(", ")} }`)] : [];

/** One match for each family and port among the targets' addresses. `end` is `d` for destination or `s` for source. */
function matchesOf(targets: readonly Target[], end: "d" | "s", protocols: readonly string[]): string[] {
  const hostsByPort = new Map<number | undefined, string[]>();
  for (const { host, port } of targets) hostsByPort.set(port, [...(hostsByPort.get(port) ?? []), host]);
  return [...hostsByPort].flatMap(([port, hosts]) => {
    const addresses = eachFamily(({ family, ip }) =>
      withSet(ofFamily(hosts, family), (set) => `${ip} ${end}addr ${set}`),
    );
    if (port === undefined) return addresses;
    return addresses.flatMap((match) => protocols.map((protocol) => `${match} ${protocol} ${end}port ${Number(port)}`));
  });
}

const endingIn = (matches: string[], verdict: string): string[] => matches.map((match) => `${match} ${verdict}`);

export function peerRules({ peerRanges, hostAddresses }: Surroundings, field: string, verdict: string): string[] {
  return eachFamily(({ family, ip }) => {
    const exceptHost = withSet(ofFamily(hostAddresses, family), (set) => `${ip} ${field} != ${set}`);
    return withSet(ofFamily(peerRanges, family), (set) => `${ip} ${field} ${set} ${exceptHost} ${verdict}`);
  });
}

/** The filter asks where a redirected connection was going, so a rule records that. */
function notesDestinations(listeners: ListenerPorts): string[] {
  return eachFamily(({ family, ip }) => {
    const port = listeners[family]?.tcp;
    const note = `update @diverted${family} { tcp sport . ct original ${ip} daddr . ct original proto-dst }`;
    return port ? [`iif "lo" meta nfproto ipv${family} tcp dport ${port} ${OPENS} ct status dnat ${note}`] : [];
  });
}

function publicRules({ surroundings, listeners, groupAddresses }: RuleSettings): Rules {
  // Older engines keep containers and networks apart on IPv4 only. The host is no exception, because the engine gives
  // traffic from its other networks the host's address.
  const unasked = [
    "ct state established,related accept",
    surroundings.takesOnlyReplies ? "goto refuse" : "meta nfproto ipv6 goto refuse",
  ];
  const always = [`${RESETS} accept`, `${FINDS_NEIGHBOURS} accept`];
  return {
    outbound: ['oif "lo" accept', ...always, ...peerRules(surroundings, "daddr", "goto record")],
    inbound: [
      ...(groupAddresses ? notesDestinations(listeners) : []),
      'iif "lo" accept',
      ...always,
      ...peerRules(surroundings, "saddr", "goto refuse"),
      ...(surroundings.peerRanges.length > 0 || surroundings.takesOnlyReplies ? unasked : []),
    ],
  };
}

/** What one kind of list adds to the rules that every restrictive policy has. */
interface ListRules {
  /** Packets that keep their destination. */
  direct: string[];
  /** The connections of one family that go to the filter. */
  filtered(words: FamilyWords): string[];
  outbound: string[];
  inbound: string[];
}

function allowlistRules({ policy }: RuleSettings): ListRules {
  const listed = (end: "d" | "s"): string[] => matchesOf(targetsOf(policy), end, ["tcp"]);
  return {
    direct: endingIn(listed("d"), "accept"),
    filtered: ({ family, ip }) => [`${ip} daddr @named${family} meta l4proto tcp`],
    outbound: [...endingIn(listed("d"), "tcp dport != 53 accept"), "goto record"],
    inbound: endingIn(listed("s"), "meta l4proto tcp accept"),
  };
}

/** A client can find a denied name's address without the resolver, so the filter sees all TCP on that name's ports. */
function denylistRules({ policy, surroundings, denied }: RuleSettings): ListRules {
  const targets = targetsOf(policy);
  const namePorts = [...new Set(targets.filter(isName).map(({ port }) => port))];
  const hasEveryPort = namePorts.includes(undefined);
  const inspected = (end: "d" | "s"): string[] =>
    hasEveryPort ? ["meta l4proto tcp"] : withSet(namePorts.map(String), (set) => `tcp ${end}port ${set}`);
  const listed = (end: "d" | "s"): string[] => [
    ...matchesOf([...targets, ...denied.filter(({ port }) => port === undefined)], end, ["tcp", "udp"]),
    ...eachFamily(({ family, ip }) =>
      ["tcp", "udp"].map((protocol) => `${ip} ${end}addr . ${protocol} ${end}port @denied${family}`),
    ),
  ];
  // Traffic that has to pass the filter and did not: it began under an earlier policy, or QUIC hides its server name.
  const unfiltered = (end: "d" | "s"): string[] => [
    `udp ${end}port { 53${hasEveryPort || namePorts.includes(QUIC_PORT) ? `, ${QUIC_PORT}` : ""} }`,
    `tcp ${end}port 53`,
    ...inspected(end),
  ];
  return {
    direct: [...endingIn(listed("d"), "accept"), ...peerRules(surroundings, "daddr", "accept")],
    filtered: ({ family }) => inspected("d").map((match) => `meta nfproto ipv${family} ${match}`),
    outbound: [...endingIn([...listed("d"), ...unfiltered("d")], "goto record"), "accept"],
    inbound: [
      ...endingIn([...listed("s"), ...unfiltered("s")], "goto sever"),
      ...peerRules(surroundings, "saddr", "goto sever"),
      "meta l4proto tcp accept",
      "ct state established,related accept",
    ],
  };
}

/**
 * No rule accepts a forbidden packet just because its connection is established. That is how a new policy cuts existing
 * connections.
 */
function restrictiveRules(settings: RuleSettings): Rules {
  const { policy, surroundings, listeners, mayChangePackets } = settings;
  const list = policy.network_mode === "denylist" ? denylistRules(settings) : allowlistRules(settings);
  const withListener = (rules: (words: FamilyWords, ports: { tcp: number; udp: number }) => string[]): string[] =>
    eachFamily((words) => {
      const ports = listeners[words.family];
      return ports ? rules(words, ports) : [];
    });
  return {
    divert: [
      `oif "lo" ip daddr != ${ENGINE_RESOLVER} accept`,
      'oif "lo" meta nfproto ipv6 accept',
      ...withListener(({ family, ip, loopback }, { tcp, udp }) => [
        `meta nfproto ipv${family} udp dport 53 dnat ${ip} to ${loopback}:${udp}`,
        `meta nfproto ipv${family} tcp dport 53 dnat ${ip} to ${loopback}:${tcp}`,
      ]),
      // The engine's resolver has other ports, and the filter must not connect to those of its own.
      `ip daddr ${ENGINE_RESOLVER} accept`,
      ...list.direct,
      ...withListener((words, { tcp }) =>
        endingIn(list.filtered(words), `dnat ${words.ip} to ${words.loopback}:${tcp}`),
      ),
    ],
    outbound: [
      `ip daddr ${ENGINE_RESOLVER} goto refuse`,
      'oif "lo" accept',
      // A redirected packet still has its original interface at this point.
      ...eachFamily(({ ip, loopbackRange }) => [`${ip} daddr ${loopbackRange} accept`]),
      `${FINDS_NEIGHBOURS} accept`,
      `${RESETS} accept`,
      ...peerRules(surroundings, "daddr", "goto record"),
      ...list.outbound,
    ],
    // A socket that is bound to an interface can send loopback-addressed packets out through that interface.
    leaving: eachFamily(({ ip, loopbackRange }) => [`oif != "lo" ${ip} daddr ${loopbackRange} drop`]),
    inbound: [
      ...notesDestinations(listeners),
      'iif "lo" accept',
      `${FINDS_NEIGHBOURS} accept`,
      `${OPENS} goto refuse`,
      `meta l4proto { ${ICMP}, ${ICMP_V6} } ct state related accept`,
      `${RESETS} accept`,
      ...list.inbound,
      "goto sever",
    ],
    sever: [mayChangePackets ? SPOILS_NUMBERS : "meta l4proto tcp goto refuse", "drop"],
  };
}

/** These come before the policy's own rules. */
function groupRules({ groupAddresses = [], listeners }: RuleSettings): Rules {
  const accept = (match: string): string[] => withSet(ofFamily(groupAddresses, 4), (set) => `${match} ${set} accept`);
  // A connection that was redirected to the filter has the sandbox's own address, and must go on to the policy's rules.
  const [to, from] = [accept("ip daddr"), accept('iif != "lo" ip saddr')];
  // Configurations that are written for Compose, such as nginx's, name Docker's resolver by its address.
  const queries = Object.entries((groupAddresses.length > 0 && listeners[4]) || {}).map(
    ([protocol, port]) => `ip daddr ${ENGINE_RESOLVER} ${protocol} dport 53 dnat ip to 127.0.0.1:${port}`,
  );
  return { divert: [...to, ...queries], outbound: to, inbound: from };
}

/** Lets the filter out of the namespace that it shares with the sandbox. These come before all other rules. */
function sidecarRules({ filterIds }: RuleSettings): Rules {
  if (!filterIds) return {};
  const { uid, gid } = filterIds;
  // One wrong guess at the group closes the way for good, so the sandbox cannot try them all.
  const guess = `meta skuid ${uid} meta skgid != ${gid} add @guessed { meta skuid }`;
  const isFilter = `meta skuid ${uid} meta skgid ${gid} meta skuid != @guessed`;
  const isMarked = `ct mark & ${FILTER_MARK} != 0`;
  return {
    divert: [guess, `${isFilter} accept`],
    outbound: [
      `ip daddr ${CANARY.address} udp dport ${CANARY.port} drop`,
      guess,
      `oif != "lo" ct direction original ${isFilter} ct mark set ct mark | ${FILTER_MARK} accept`,
      // The last packets of a closed socket have no owner. A sandbox's socket would have to send a SYN first.
      `${isMarked} tcp flags & syn == 0 accept`,
    ],
    inbound: [`${isMarked} ct direction reply accept`],
  };
}

const REFUSAL_RULES: Rules = {
  record: [
    // Record only connection attempts, not later packets of a blocked connection or the kernel's own traffic.
    "tcp flags & (syn | ack) != syn goto refuse",
    "icmp type != echo-request drop",
    "icmpv6 type != echo-request drop",
    `meta l4proto ${IGMP} drop`,
    "counter name attempts",
    ...eachFamily(({ family, ip }) => [
      `meta l4proto { tcp, udp } add @blocked_ports${family} { ${ip} daddr . meta l4proto . th dport counter }`,
      `meta l4proto != { tcp, udp } add @blocked${family} { ${ip} daddr . meta l4proto counter }`,
    ]),
    "goto refuse",
  ],
  refuse: REFUSALS,
};

/** The script that makes the table, once for each sandbox. */
export function declarations(): string {
  const records = `flags dynamic,timeout; timeout ${RECORD_LIFETIME_SECONDS}s; size ${MAX_RECORDS};`;
  const sets = eachFamily(({ family }) => {
    const address = `ipv${family}_addr`;
    return [
      `set named${family} { type ${address}; size 65535; }`,
      `set denied${family} { type ${address} . inet_service; size 65535; }`,
      `set diverted${family} { type inet_service . ${address} . inet_service; flags dynamic,timeout; timeout 30s; size 65535; }`,
      `set blocked_ports${family} { type ${address} . inet_proto . inet_service; ${records} }`,
      `set blocked${family} { type ${address} . inet_proto; ${records} }`,
    ];
  });
  const guessed = "set guessed { type uid; flags dynamic; size 1; }";
  const chains = Object.entries(CHAINS).map(([name, hook]) => `chain ${name} { ${hook} }`);
  return `table ${TABLE} {\n${["counter attempts { }", guessed, ...sets, ...chains].join("\n")}\n}\n`;
}

export function recordFlushes(): string {
  const sets = eachFamily(({ family }) => [`blocked_ports${family}`, `blocked${family}`]);
  return sets.map((set) => `flush set ${TABLE} ${set}\n`).join("");
}

export function admissions(addresses: readonly string[]): string {
  const single = [...new Set(addresses)].filter((address) => isIP(address));
  const lines = eachFamily(({ family }) =>
    withSet(ofFamily(single, family), (set) => `add element ${TABLE} named${family} ${set}\n`),
  );
  return lines.join("");
}

/** The script that closes single ports of the addresses that denied names have resolved to. */
export function denials(targets: readonly Target[]): string {
  const lines = eachFamily(({ family }) => {
    const pairs = targets.flatMap(({ host, port }) =>
      Number.isInteger(port) && isIP(host) ? ofFamily([host], family).map((address) => `${address} . ${port}`) : [],
    );
    return withSet([...new Set(pairs)], (set) => `add element ${TABLE} denied${family} ${set}\n`);
  });
  return lines.join("");
}

/** The script that replaces every rule, and keeps the records. */
export function ruleSet(settings: RuleSettings): string {
  const rules = settings.policy.network_mode === "public" ? publicRules(settings) : restrictiveRules(settings);
  const additions = [REFUSAL_RULES, sidecarRules(settings), groupRules(settings), rules]
    .flatMap((part) => Object.entries(part))
    .flatMap(([chain, lines]) => lines.map((line) => `add rule ${TABLE} ${chain} ${line}`));
  const sets = eachFamily(({ family }) => [`named${family}`, `denied${family}`]);
  const flushes = [`flush table ${TABLE}`, ...sets.map((set) => `flush set ${TABLE} ${set}`)];
  return `${[...flushes, ...additions].join("\n")}\n${admissions(settings.named)}${denials(settings.denied)}`;
}

/** A script that uses every kernel feature that a sandbox's rules need. */
export function rehearsal(mayChangePackets: boolean): string {
  const ports = { tcp: 1, udp: 1 };
  const policy: NetworkPolicy = { network_mode: "no-network", allowed_hosts: [] };
  const surroundings = { peerRanges: [], hostAddresses: [] };
  const listeners = { 4: ports, 6: ports };
  return `${declarations()}${ruleSet({ policy, surroundings, listeners, named: [], denied: [], mayChangePackets })}`;
}

/** Whether `nft` failed only because this namespace may not change packets. */
export function isPacketChangeRefusal({ message }: Error): boolean {
  return message.includes("Operation not permitted") && message.includes(SPOILS_NUMBERS);
}
