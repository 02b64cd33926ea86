import { AUTHORITY } from "./certificates.js";
import { engineHost } from "./engine.js";
import { IMAGES, type ImageName } from "./image-recipes.js";
import { inNamespace } from "./namespaces.js";
import { type PublishedImage, publishImage } from "./publish.js";
import { type Argv, run } from "./run.js";
import { type Arrival, readArrivals } from "./traffic.js";
import { ADDRESSES, GREETING, HOST_SERVER, PORTS, REGISTRIES } from "./world.js";

export interface Lab {
  addresses: typeof ADDRESSES;
  ports: typeof PORTS;
  /** What the server on `ports.tcpGreeting` says first. */
  greeting: string;
  hostServer: typeof HOST_SERVER;
  registries: typeof REGISTRIES;
  /** The certificate that signed every TLS server in the lab. The debian image and the engines trust it. */
  caFile: string;
  /** All that has reached the lab's servers from any test, or only what has this text in its name or detail. */
  arrivals(containing?: string): Arrival[];
  /** The look-ups among `arrivals`. */
  dnsQueries(containing?: string): Arrival[];
  /** Pushes a new busybox image and removes the engine's copy, so that its next use has to pull. */
  publishImage(registry: keyof typeof REGISTRIES): Promise<PublishedImage>;
  /** Runs a program in the engine's network namespace. Resolves to its stdout, or rejects with its stderr. */
  runOnEngineHost(argv: readonly string[]): Promise<string>;
  runOnInternet(argv: readonly string[]): Promise<string>;
  /** The command line that `runOnEngineHost` would run, for a caller that needs the streams. */
  onEngineHost(argv: readonly string[]): Argv;
}

export interface Engine {
  dockerHost: string;
  /** Variables that point Paddock and the docker CLI at this engine. Spread them over `process.env`. */
  env: Record<string, string>;
  images: Record<ImageName, string>;
  /** Absent on a contributor's own engine. */
  lab?: Lab;
}

export interface LabEngine extends Engine {
  lab: Lab;
}

export function describeEngine(name: string): LabEngine {
  const dockerHost = engineHost(name);
  return {
    dockerHost,
    env: { DOCKER_HOST: dockerHost, PADDOCK_GATEWAY_IMAGE: IMAGES.gateway },
    images: IMAGES,
    lab: {
      addresses: ADDRESSES,
      ports: PORTS,
      greeting: GREETING,
      hostServer: HOST_SERVER,
      registries: REGISTRIES,
      caFile: AUTHORITY.certificateFile,
      arrivals: readArrivals,
      dnsQueries: (containing) => readArrivals(containing).filter(({ kind }) => kind === "dns"),
      publishImage: (registry) => publishImage(dockerHost, registry),
      runOnEngineHost: (argv) => run(inNamespace(name, argv)),
      onEngineHost: (argv) => inNamespace(name, argv),
      runOnInternet: (argv) => run(inNamespace("internet", argv)),
    },
  };
}
