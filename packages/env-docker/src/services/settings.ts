import type { ServiceParams } from "@paddock/core/provider";
import type Docker from "dockerode";
import { toEnvList } from "../engine/exec.js";
import type { EngineInfo } from "../engine/index.js";
import { DEFAULT_PIDS_LIMIT } from "../resources/limits.js";
import { toEngineDevice } from "../sandbox/devices.js";
import { LOG_CONFIG } from "./logs.js";

const MEBIBYTE = 2 ** 20;
const NANO = 1e9;

/** Network settings belong to the container that holds the namespace, and the others to the service's own. */
export function sysctlsOf({ sysctls = {} }: ServiceParams, scope: "network" | "own"): Record<string, string> {
  return Object.fromEntries(
    Object.entries(sysctls).filter(([name]) => name.startsWith("net.") === (scope === "network")),
  );
}

/** The settings that main and the side services take in the same way. */
export function commonHostConfig(service: ServiceParams, hasRawSockets: boolean): Docker.HostConfig {
  return {
    GroupAdd: service.group_add,
    ReadonlyRootfs: service.read_only,
    CapDrop: [...(service.cap_drop ?? []), ...(hasRawSockets ? [] : ["NET_RAW"])],
    SecurityOpt: service.security_opt,
    Privileged: service.privileged,
    Sysctls: sysctlsOf(service, "own"),
    Ulimits: Object.entries(service.ulimits ?? {}).map(([Name, { soft, hard }]) => ({ Name, Soft: soft, Hard: hard })),
  };
}

export function sideSettings(service: ServiceParams, info: EngineInfo): Docker.ContainerCreateOptions {
  const { entrypoint, command, cpu, memory_mb, shm_size_mb } = service;
  return {
    platform: service.platform,
    // The engine takes an empty list for "not set".
    Entrypoint: entrypoint?.length === 0 ? [""] : entrypoint,
    Cmd: command,
    Env: toEnvList(service.env ?? {}),
    User: service.user,
    WorkingDir: service.workdir,
    Tty: service.tty,
    OpenStdin: service.stdin_open,
    // Paddock runs the check itself, and only until it passes.
    Healthcheck: { Test: ["NONE"] },
    HostConfig: {
      Init: service.init,
      LogConfig: LOG_CONFIG,
      RestartPolicy: { Name: service.restart ?? "no", MaximumRetryCount: service.max_restarts },
      CapAdd: service.cap_add,
      Devices: service.devices?.map(toEngineDevice),
      NanoCpus: cpu && Math.round(Math.min(cpu, info.NCPU) * NANO),
      Memory: memory_mb && memory_mb * MEBIBYTE,
      ShmSize: shm_size_mb && shm_size_mb * MEBIBYTE,
      PidsLimit: service.pids_limit ?? (info.PidsLimit ? DEFAULT_PIDS_LIMIT : undefined),
    },
  };
}
