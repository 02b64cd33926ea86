import { DEFAULT_NETWORK, type ServiceParams, type ServicesParams, serviceNames } from "../../spec/service-params.js";

/** One network namespace of a group. It has the name of the service that owns it. */
export interface Member {
  name: string;
  hostname: string;
  /** The owner, and the services that share its network. */
  services: string[];
  /** Whether it reaches nothing outside the group. */
  isInternal: boolean;
  /** The members that it shares a network with, itself included, each with the names by which it knows them. */
  peers: Map<string, string[]>;
}

const networksOf = ({ networks }: ServiceParams = {}): NonNullable<ServiceParams["networks"]> =>
  networks ?? { [DEFAULT_NETWORK]: {} };

export function memberNameOf(services: ServicesParams, name: string): string {
  const other = services[name]?.network_of;
  return other === undefined ? name : memberNameOf(services, other);
}

/** Works out who reaches whom, and by which names. */
export function planMembers(services: ServicesParams): Member[] {
  const names = serviceNames(services);
  const owners = names.filter((name) => memberNameOf(services, name) === name);
  const hostnameOf = (owner: string): string => services[owner]?.hostname ?? owner;
  const sharersOf = (owner: string): string[] => names.filter((name) => memberNameOf(services, name) === owner);
  return owners.map((name) => {
    const own = networksOf(services[name]);
    const peers = new Map<string, string[]>();
    for (const peer of owners) {
      const shared = Object.entries(networksOf(services[peer])).filter(([network]) => Object.hasOwn(own, network));
      const known = [hostnameOf(peer), ...sharersOf(peer), ...shared.flatMap(([, { aliases = [] }]) => aliases)];
      if (shared.length > 0 || peer === name) peers.set(peer, [...new Set(known)]);
    }
    const isInternal = Object.values(own).every(({ internal }) => internal);
    return { name, hostname: hostnameOf(name), services: sharersOf(name), isInternal, peers };
  });
}
