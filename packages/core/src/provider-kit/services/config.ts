import type { ServiceParams } from "../../spec/service-params.js";
import type { HealthConfig } from "../healthcheck.js";

/** An image's configuration, as Docker shows it. */
export interface ImageConfig extends HealthConfig {
  Entrypoint?: string | string[] | null | undefined;
  Cmd?: string[] | null | undefined;
  Env?: string[] | null | undefined;
  User?: string | undefined;
  WorkingDir?: string | undefined;
  ExposedPorts?: Record<string, unknown> | undefined;
}

/** The image's configuration with the service's entry point and health check in place of its own. */
export function serviceConfigOf<Config extends object>(
  config: Config,
  { entrypoint, healthcheck }: ServiceParams,
): Config {
  const program = entrypoint && { Entrypoint: entrypoint, Cmd: [] };
  if (healthcheck === undefined) return { ...config, ...program };
  if (healthcheck === false) return { ...config, ...program, Healthcheck: { Test: ["NONE"] } };
  const { command, retries } = healthcheck;
  const nanoseconds = (seconds: number | undefined): number | undefined => seconds && seconds * 1e9;
  const given = Object.entries({
    Test: typeof command === "string" ? ["CMD-SHELL", command] : command && ["CMD", ...command],
    Interval: nanoseconds(healthcheck.interval_seconds),
    Timeout: nanoseconds(healthcheck.timeout_seconds),
    StartPeriod: nanoseconds(healthcheck.start_period_seconds),
    StartInterval: nanoseconds(healthcheck.start_interval_seconds),
    Retries: retries,
  }).filter(([, value]) => value !== undefined);
  const Healthcheck = { ...(config as HealthConfig).Healthcheck, ...Object.fromEntries(given) };
  return { ...config, ...program, Healthcheck };
}
