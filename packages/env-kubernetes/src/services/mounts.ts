import { basename, posix, relative, sep } from "node:path";
import type { V1Volume, V1VolumeMount } from "@kubernetes/client-node";
import { isWithinFolder, type ServiceMount, type ServiceParams } from "@paddock/core/provider";

/** The volume with the copies of the host's files, and with each service's /etc/hosts. */
export const FILES = "files";
const DOCKER_SHM_MB = 64;
const SIZE_UNITS = { "": "", k: "Ki", m: "Mi", g: "Gi" };

/** Undefined for no limit, and false for options that a pod cannot honour. */
export function tmpfsSizeOf(options = ""): string | undefined | false {
  const rest = options.split(",").filter((option) => !/^(?:|rw|exec|mode=0?1777)$/.test(option));
  if (rest.length === 0) return undefined;
  const [, amount, unit = ""] = /^size=([1-9]\d*)([kmg]?)$/.exec(rest.join().toLowerCase()) ?? [];
  return amount !== undefined && `${amount}${SIZE_UNITS[unit as keyof typeof SIZE_UNITS]}`;
}

/** Turns the mounts of a group's services into the volumes of its pod. */
export class PodMounts {
  readonly volumes: V1Volume[] = [{ name: FILES, emptyDir: {} }];
  /** The outermost paths that are copied, each with its name in the volume. The others are found inside them. */
  readonly copies: { path: string; name: string }[];
  private readonly named = new Map<string, string>();

  /** `sources` maps the source of each `copy` mount to its real path. */
  constructor(private readonly sources: ReadonlyMap<string, string>) {
    const paths = [...new Set(sources.values())];
    this.copies = paths
      .filter((path) => !paths.some((other) => other !== path && isWithinFolder(path, other)))
      .map((path, index) => ({ path, name: `copy-${index}-${basename(path).slice(0, 100)}` }));
  }

  /** `seeds` are the volumes that an image's files may fill, with the folders that they come from. */
  plan(container: string, { mounts = [], shm_size_mb = DOCKER_SHM_MB }: ServiceParams) {
    const own = mounts.map((mount) => ({
      ...this.sourceOf(mount),
      mountPath: mount.target,
      readOnly: mount.read_only,
    }));
    const seeds = mounts.flatMap((mount, index) =>
      mount.type === "volume" ? [{ volume: own[index]?.name as string, from: mount.no_copy ? "" : mount.target }] : [],
    );
    const volumeMounts: V1VolumeMount[] = own;
    const isFree = (target: string): boolean => !mounts.some((mount) => mount.target === target);
    // Without these two, the containers of a pod would share them.
    if (isFree("/dev/shm")) volumeMounts.push({ name: this.addTmpfs(`${shm_size_mb}Mi`), mountPath: "/dev/shm" });
    if (isFree("/etc/hosts"))
      volumeMounts.push({ name: FILES, subPath: `hosts-${container}`, mountPath: "/etc/hosts" });
    return { volumeMounts, seeds };
  }

  private sourceOf(mount: ServiceMount): Pick<V1VolumeMount, "name" | "subPath"> {
    if (mount.type === "tmpfs") return { name: this.addTmpfs(tmpfsSizeOf(mount.options) || undefined) };
    if (mount.type === "copy") {
      const path = this.sources.get(mount.source) as string;
      const root = this.copies.find((copy) => isWithinFolder(path, copy.path)) as PodMounts["copies"][number];
      return { name: FILES, subPath: posix.join(root.name, ...relative(root.path, path).split(sep)) };
    }
    const name = (mount.source && this.named.get(mount.source)) || this.add({});
    if (mount.source) this.named.set(mount.source, name);
    return { name };
  }

  private addTmpfs(sizeLimit: string | undefined): string {
    return this.add({ medium: "Memory", sizeLimit });
  }

  private add(emptyDir: V1Volume["emptyDir"]): string {
    const name = `volume-${this.volumes.length}`;
    this.volumes.push({ name, emptyDir });
    return name;
  }
}
