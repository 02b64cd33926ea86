import type { Usage } from "@paddock/core/provider";
import type { ControlShell } from "./control-shell.js";

/** Reads the container's own cgroup, since the metrics API is optional and has no totals. */
export async function readUsage(control: ControlShell): Promise<Usage> {
  const output = await control.ask("print_usage");
  const figure = (start: string, divisor = 1): number | undefined => {
    const digits = new RegExp(`^${start} (\\d+)$`, "m").exec(output)?.[1];
    return digits === undefined ? undefined : Math.round(Number(digits) / divisor);
  };
  return {
    cpuTimeMs: figure("cpu.stat usage_usec", 1e3) ?? figure("cpuacct/cpuacct.usage", 1e6) ?? null,
    peakMemoryBytes: figure("memory.peak") ?? figure("memory/memory.max_usage_in_bytes") ?? null,
  };
}
