import { existsSync } from "node:fs";
import { killTrees } from "./processes.js";
import { type Argv, run, succeeds } from "./run.js";
import { ADDRESSES, LINK, ROUTED_RANGES } from "./world.js";

const namespaceName = (name: string) => `paddock-lab-${name}`;
const namespaceFile = (name: string) => `/run/netns/${namespaceName(name)}`;

/** Not `ip netns exec`, whose fresh `/sys` would hide the cgroups from an engine. */
export function inNamespace(name: string, argv: readonly string[]): Argv {
  return ["nsenter", `--net=${namespaceFile(name)}`, "--", ...argv];
}

/** A reboot can leave the file without its namespace, and an interrupted `up` a namespace half made. */
export function namespaceWorks(name: string): Promise<boolean> {
  return succeeds(inNamespace(name, ["nft", "list", "table", "inet", "lab"]));
}

/** Also ends whatever runs in it, which would otherwise keep it alive without a name. */
export async function deleteNamespace(name: string): Promise<void> {
  if (!existsSync(namespaceFile(name))) return;
  const pids = await run(["ip", "netns", "pids", namespaceName(name)]);
  await killTrees(pids.split("\n").filter(Boolean).map(Number));
  await run(["ip", "netns", "delete", namespaceName(name)]);
}

const runIp = (name: string, commands: string[]) =>
  run(inNamespace(name, ["ip", "-batch", "-"]), { input: commands.join("\n") });
const runNft = (name: string, rules: string) => run(inNamespace(name, ["nft", "-f", "-"]), { input: rules });

async function createNamespace(name: string): Promise<void> {
  await deleteNamespace(name);
  await run(["ip", "netns", "add", namespaceName(name)]);
  // Duplicate address detection would keep IPv6 down for the first seconds of every new bridge.
  const settings = "cd /proc/sys/net/ipv6/conf && echo 0 >default/accept_dad && echo 1 >all/forwarding";
  await run(inNamespace(name, ["sh", "-c", `${settings} && ip link set lo up`]));
}

export async function createInternetNamespace(): Promise<void> {
  await createNamespace("internet");
  const addresses = Object.values(ADDRESSES).flatMap((address) => Object.values(address));
  await runIp("internet", [
    "link add lan type bridge",
    // A bridge otherwise takes the lowest address among its ports, which changes as private engines come and go.
    "link set lan address 02:00:00:00:00:01 up",
    `address add ${LINK.ipv4(1)}/24 dev lan`,
    `address add ${LINK.ipv6(1)}/64 dev lan`,
    ...addresses.map((address) => `address add ${address} dev lo`),
  ]);
  await runNft("internet", "table inet lab {}");
}

/** A machine for an engine to run on, linked to the stand-in internet and to nothing else. */
export async function createHostNamespace(name: string, hostNumber: number): Promise<void> {
  await createNamespace(name);
  const port = `host${hostNumber}`;
  // The kernel takes a deleted namespace's links away only some time later.
  await succeeds(inNamespace("internet", ["ip", "link", "delete", port]));
  // The same hardware address each time, so that the neighbour entries of an earlier holder of the number stay right.
  const hardwareAddress = `02:00:00:00:00:${hostNumber.toString(16).padStart(2, "0")}`;
  await runIp("internet", [
    `link add ${port} type veth peer name uplink address ${hardwareAddress} netns ${namespaceName(name)}`,
    `link set ${port} master lan up`,
  ]);
  await runIp(name, [
    "link set uplink up",
    `address add ${LINK.ipv4(hostNumber)}/24 dev uplink`,
    `address add ${LINK.ipv6(hostNumber)}/64 dev uplink`,
    ...ROUTED_RANGES.ipv4.map((range) => `route add ${range} via ${LINK.ipv4(1)}`),
    ...ROUTED_RANGES.ipv6.map((range) => `route add ${range} via ${LINK.ipv6(1)}`),
  ]);
  // Docker 20.10 masquerades only IPv4.
  await runNft(
    name,
    `table inet lab {
      chain postrouting {
        type nat hook postrouting priority srcnat
        oifname "uplink" ip6 saddr != { ${LINK.ipv6(hostNumber)}, fe80::/10 } masquerade
      }
    }`,
  );
}
