import { type CreateContext, type Endpoint, type NetworkPolicy, PaddockError } from "@paddock/core/provider";
import type Docker from "dockerode";
import type { Engine } from "../engine/index.js";
import type { NetworkSpec } from "./options.js";

export interface PreparedNetwork {
  /** To be spread into the container's `HostConfig`. */
  hostConfig: Docker.HostConfig;
  containerConfig: Pick<Docker.ContainerCreateOptions, "ExposedPorts">;
  /** Called once the container has started. When it resolves, the setup phase's policy is in force. */
  attach(container: Docker.Container): Promise<void>;
  setPolicy(policy: NetworkPolicy): Promise<void>;
  flushEvents(): Promise<void>;
  endpoint(port: number): Promise<Endpoint>;
  /** Called once the container is gone, or has been let go under `keep`. Repeatable. */
  release(): Promise<void>;
}

export async function prepareNetwork(
  _engine: Engine,
  { params }: NetworkSpec,
  _context: CreateContext,
): Promise<PreparedNetwork> {
  const refuse = (): Promise<never> => Promise.reject(new PaddockError("unsupported", "docker supports only public"));
  const nothing = async (): Promise<void> => {};
  const hostConfig = params.network ? { NetworkMode: params.network } : {};
  const calls = { attach: nothing, setPolicy: refuse, flushEvents: nothing, endpoint: refuse, release: nothing };
  return { hostConfig, containerConfig: {}, ...calls };
}
