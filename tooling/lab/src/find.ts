import { existsSync, readFileSync } from "node:fs";
import { AUTHORITY } from "./certificates.js";
import { liveDaemon } from "./daemons.js";
import { engineHost } from "./engine.js";
import { IMAGES, type ImageName } from "./image-recipes.js";
import { inNamespace } from "./namespaces.js";
import { READY_FILE } from "./paths.js";
import { run } from "./run.js";
import { ADDRESSES, HOST_SERVER, PORTS } from "./world.js";

export interface Lab {
  addresses: typeof ADDRESSES;
  ports: typeof PORTS;
  hostServer: typeof HOST_SERVER;
  /** The certificate that signed every TLS server in the lab. The debian image trusts it. */
  caFile: string;
  /** Runs a program in the engine's network namespace. Resolves to its stdout, or rejects with its stderr. */
  runOnEngineHost(argv: readonly string[]): Promise<string>;
  runOnInternet(argv: readonly string[]): Promise<string>;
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
      hostServer: HOST_SERVER,
      caFile: AUTHORITY.certificateFile,
      runOnEngineHost: (argv) => run(inNamespace(name, argv)),
      runOnInternet: (argv) => run(inNamespace("internet", argv)),
    },
  };
}

/** Why the lab cannot be used, or undefined if it can. */
export function labProblem(): string | undefined {
  if (!existsSync(READY_FILE)) return "the lab is not up";
  const daemons: string[] = JSON.parse(readFileSync(READY_FILE, "utf8"));
  const stopped = daemons.filter((name) => !liveDaemon(name));
  if (stopped.length > 0) return `parts of the lab have stopped (${stopped.join(", ")})`;
  return process.getuid?.() === 0 ? undefined : "only root can use the lab";
}

function skip(reason: string): undefined {
  if (process.env.CI) throw new Error(`A suite cannot run, which is a failure in CI: ${reason}`);
  // Not console.warn: vitest drops what a file logs when all its tests are skipped.
  process.stderr.write(`Skipping a Docker suite: ${reason}\n`);
}

/** The lab, with its stand-in internet. Without one it says why and returns undefined, or throws in CI. */
export function findLab(): LabEngine | undefined {
  const problem = labProblem();
  return problem ? skip(`${problem}. Run "npm run lab:up" as root; see docs/lab.md.`) : describeEngine("engine");
}

export function findEngine(): Engine | undefined {
  return findLab();
}
