import type { V1ResourceRequirements } from "@kubernetes/client-node";
import type { Resources } from "@paddock/core/provider";
import type { Params } from "../options.js";

const SUFFIXES = { m: 1e-3, k: 1e3, M: 1e6, G: 1e9, T: 1e12, Ki: 2 ** 10, Mi: 2 ** 20, Gi: 2 ** 30, Ti: 2 ** 40 };

/** Such as `500m` or `1Gi`. NaN for a form that is not known here. */
export function parseQuantity(text: string | undefined): number {
  const [, number, suffix] = /^([\d.]+)([A-Za-z]*)$/.exec(text ?? "") ?? [];
  return Number(number) * (suffix ? SUFFIXES[suffix as keyof typeof SUFFIXES] : 1);
}

const millicores = (cpu: number): string => `${Math.max(1, Math.round(cpu * 1000))}m`;

/** Kubernetes reserves as much as the limit wherever no request is given. */
export function requirementsOf(params: Params, { cpu, memory_mb, storage_mb, gpu }: Resources): V1ResourceRequirements {
  const limits = {
    ...(cpu && { cpu: millicores(cpu) }),
    ...(memory_mb && { memory: `${memory_mb}Mi` }),
    ...(storage_mb && { "ephemeral-storage": `${storage_mb}Mi` }),
    ...(gpu && { [params.gpu_resource]: String(gpu) }),
  };
  return { limits, requests: { ...limits, ...(cpu && { cpu: millicores(cpu * params.cpu_request_ratio) }) } };
}
