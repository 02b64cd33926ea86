import {
  deferred,
  type Member,
  type NetworkPolicy,
  PaddockError,
  raceAbort,
  type ServicesParams,
} from "@paddock/core/provider";
import { type Applied, groupNameFilesOf, type NameFiles } from "@paddock/network-gateway";
import type { Link } from "../network/gateway-link.js";
import type { Uplink, UplinkSettings } from "../network/uplink.js";
import { sysctlsOf } from "./settings.js";

const OFFLINE: NetworkPolicy = { network_mode: "no-network", allowed_hosts: [] };

export interface MemberParts {
  member: Member;
  services: ServicesParams;
  /** The gateway's name for the member's namespace. */
  sandbox: string;
  signal: AbortSignal;
  uplinkOf(name: string): MemberUplink;
}

/** The gateway's link to one member of a group. Nothing but Paddock's own shell runs there until it is ready. */
export class MemberUplink implements Uplink {
  readonly startsWithGateway = true;
  private readonly connected = deferred();
  private files: NameFiles | undefined;

  constructor(private readonly parts: MemberParts) {}

  async prepare(): Promise<UplinkSettings> {
    const { member, services } = this.parts;
    const Sysctls = Object.assign({}, ...member.services.map((name) => sysctlsOf(services[name] ?? {}, "network")));
    // Unlike NetworkDisabled, "none" gives it an /etc/hosts and an /etc/resolv.conf that the services share.
    return { hostConfig: { NetworkMode: "none", Sysctls }, containerConfig: { Hostname: member.hostname } };
  }

  async enforce(link: Link, policy: NetworkPolicy): Promise<Applied> {
    const { member, sandbox } = this.parts;
    const { client, routing } = link;
    if ("obstacle" in routing) {
      const hint = "Use an engine on which paddock doctor finds no fault with the gateway";
      const message = `Services need a gateway that can connect them. ${routing.obstacle}. ${hint}`;
      throw new PaddockError("unsupported", message, { path: ["setup", "services"], hint });
    }
    this.files ??= await this.join(link);
    return client.call("apply", { sandbox, policy: member.isInternal ? OFFLINE : policy, ...routing });
  }

  nameFiles(): NameFiles {
    return this.files as NameFiles;
  }

  private async join(link: Link): Promise<NameFiles> {
    const { member, services, sandbox, signal, uplinkOf } = this.parts;
    // As on a network that Compose makes, there is only IPv4.
    const connection = await link.client.call("connect", { sandbox, wantsIpv6: false });
    this.connected.resolve();
    const peers = [...member.peers].map(([name, names]) => ({ uplink: uplinkOf(name), names }));
    await raceAbort(Promise.all(peers.map(({ uplink }) => uplink.connected.promise)), signal);
    const hosts = await link.client.call("join", {
      sandbox,
      isInternal: member.isInternal,
      peers: peers.map(({ uplink, names }) => ({ sandbox: uplink.parts.sandbox, names })),
    });
    const extraHosts = member.services.flatMap((name) => Object.entries(services[name]?.extra_hosts ?? {}));
    return groupNameFilesOf(
      [...extraHosts.map(([name, address]) => ({ address, names: [name] })), ...hosts],
      connection,
    );
  }
}
