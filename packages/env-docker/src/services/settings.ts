import type { HealthConfig, ServiceParams } from "@paddock/core/provider";
import type Docker from "dockerode";
import { toEnvList } from "../engine/exec.js";
import type { EngineInfo, Image } from "../engine/index.js";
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

/** The image's configuration with the service's entry point and health check in place of its own. */
export function configOf({ Config }: Image, { entrypoint, healthcheck }: ServiceParams): Image["Config"] {
  const program = entrypoint && { Entrypoint: entrypoint, Cmd: [] };
  if (healthcheck === undefined) return { ...Config, ...program };
  if (healthcheck === false) return { ...Config, ...program, Healthcheck: { Test: ["NONE"] } } as Image["Config"];
  const { command, retries } = healthcheck;
  const nanoseconds = (seconds: number | undefined): number | undefined => seconds && seconds * NANO;
  const given = Object.entries({
    Test: typeof command === "string" ? ["CMD-SHELL", command] : command && ["CMD", ...command],
    Interval: nanoseconds(healthcheck.interval_seconds),
    Timeout: nanoseconds(healthcheck.timeout_seconds),
    StartPeriod: nanoseconds(healthcheck.start_period_seconds),
    StartInterval: nanoseconds(healthcheck.start_interval_seconds),
    Retries: retries,
  }).filter(([, value]) => value !== undefined);
  const Healthcheck = { ...(Config as HealthConfig).Healthcheck, ...Object.fromEntries(given) };
  return { ...Config, ...program, Healthcheck } as Image["Config"];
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
