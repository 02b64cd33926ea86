import { realpath } from "node:fs/promises";
import { relative, sep } from "node:path";
import { messageOf, paramError } from "../../errors.js";
import type { ServiceParams, ServicesParams } from "../../spec/service-params.js";

/** True for the folder itself too. Links are not followed. */
export function isWithinFolder(path: string, folder: string): boolean {
  return relative(folder, path).split(sep)[0] !== "..";
}

export function namedVolumesOf({ mounts = [] }: ServiceParams): string[] {
  return mounts.flatMap((mount) => (mount.type === "volume" && mount.source ? [mount.source] : []));
}

/** Maps the source of each `copy` mount to its real path. */
export async function findCopySources(services: ServicesParams): Promise<Map<string, string>> {
  const sources = new Map<string, string>();
  for (const [service, { mounts = [] }] of Object.entries(services)) {
    for (const [index, mount] of mounts.entries()) {
      if (mount.type !== "copy") continue;
      const path = await realpath(mount.source).catch((cause: unknown) => {
        const field = ["setup", "services", service, "mounts", index, "source"];
        throw paramError("invalid_spec", field, messageOf(cause), "Create it, or remove the mount", { cause, service });
      });
      sources.set(mount.source, path);
    }
  }
  return sources;
}
