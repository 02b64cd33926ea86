import { stat } from "node:fs/promises";
import { posix, relative } from "node:path";
import {
  findCopySources,
  isWithinFolder,
  namedVolumesOf,
  packOwnedEntries,
  type ServiceMount,
  type ServicesParams,
} from "@paddock/core/provider";
import type Docker from "dockerode";
import { fillVolumes } from "../engine/fill-volumes.js";
import { type Engine, engineCall, unlessMissing } from "../engine/index.js";
import { settleAll } from "./settle-all.js";

/** Where a copy is: in a volume, at `entry` or else at its top. */
interface Copy {
  volume: Docker.VolumeInspectInfo;
  entry: string;
}

export const isInside = (path: string, folder: string): boolean =>
  relative(folder, path) !== "" && isWithinFolder(path, folder);

function volumeMount(volume: string, target: string, options: { NoCopy: boolean }): Docker.MountSettings {
  return { Type: "volume", Source: volume, Target: target, VolumeOptions: options as never };
}

/**
 * A group's named volumes, and the volumes that hold its copies of the host's files. The engine follows links in a
 * mount's source at each start, so no source may lead through a folder that a service has.
 */
export class GroupVolumes {
  private readonly names: string[] = [];
  /** The real path of each `copy` mount's source. The other two collections hold real paths. */
  private sources = new Map<string, string>();
  private readonly copies = new Map<string, Copy>();
  private readonly folders: string[] = [];

  constructor(
    private readonly engine: Engine,
    private readonly sessionId: string,
    private readonly labels: Record<string, string>,
  ) {}

  /** `image` resolves to any image on the engine. */
  async create(services: ServicesParams, image: () => Promise<string>, signal: AbortSignal): Promise<void> {
    this.sources = await findCopySources(services);
    const named = new Set(Object.values(services).flatMap(namedVolumesOf));
    await settleAll<unknown>([
      ...[...named].map((name) => this.createVolume(`volume-${name}`)),
      this.copy(image, signal),
    ]);
  }

  settingsOf(mounts: readonly ServiceMount[] = []): Pick<Docker.HostConfig, "Mounts" | "Tmpfs"> {
    const tmpfs = mounts.filter((mount) => mount.type === "tmpfs");
    const optionsOf = ({ options, read_only }: (typeof tmpfs)[number]): string =>
      [options, read_only && "ro"].filter(Boolean).join(",");
    return {
      Mounts: mounts
        .filter((mount) => mount.type !== "tmpfs")
        .flatMap((mount) =>
          [this.mountOf(mount), ...this.innerMountsOf(mount, mounts)].map((settings) => ({
            ...settings,
            ReadOnly: mount.read_only ?? false,
          })),
        ),
      Tmpfs: Object.fromEntries(tmpfs.map((mount) => [mount.target, optionsOf(mount)])),
    };
  }

  /** Call this once the containers are gone. */
  async remove(): Promise<void> {
    const { docker } = this.engine;
    await settleAll(
      this.names.map((name) => engineCall(`remove ${name}`, unlessMissing(docker.getVolume(name).remove()))),
    );
  }

  private mountOf(mount: Exclude<ServiceMount, { type: "tmpfs" }>): Docker.MountSettings {
    if (mount.type === "bind") return { Type: "bind", Source: mount.source, Target: mount.target };
    if (mount.type === "volume") {
      const name = mount.source ? `${this.sessionId}-volume-${mount.source}` : "";
      return volumeMount(name, mount.target, { NoCopy: mount.no_copy ?? false });
    }
    return this.mountCopy(this.sources.get(mount.source) as string, mount.target);
  }

  /** The copied folders inside a copy are mounted there too, unless another mount of the service hides the place. */
  private innerMountsOf(outer: ServiceMount, all: readonly ServiceMount[]): Docker.MountSettings[] {
    if (outer.type !== "copy") return [];
    const path = this.sources.get(outer.source) as string;
    const covers = all.filter(({ target }) => isInside(target, outer.target));
    return this.folders
      .filter((folder) => isInside(folder, path))
      .map((folder) => this.mountCopy(folder, posix.join(outer.target, relative(path, folder))))
      .filter(({ Target }) => !covers.some(({ target }) => isWithinFolder(Target, target)));
  }

  private mountCopy(path: string, target: string): Docker.MountSettings {
    const { volume, entry } = this.copies.get(path) as Copy;
    if (!entry) return volumeMount(volume.Name, target, { NoCopy: true });
    // Engines before Docker 26 mount only a whole volume. No service has the top of this one, so none can replace the entry.
    return { Type: "bind", Source: posix.join(volume.Mountpoint, entry), Target: target };
  }

  private async createVolume(suffix: string): Promise<string> {
    const Name = `${this.sessionId}-${suffix}`;
    this.names.push(Name);
    await engineCall("create a volume", this.engine.docker.createVolume({ Name, Labels: this.labels }), "open_failed");
    return Name;
  }

  /**
   * Each folder gets a volume. A file in one of them is a hard link beside that folder, so that the folder's services
   * can change or replace it as they could in a bind mount. Any other file gets a volume too.
   */
  private async copy(image: () => Promise<string>, signal: AbortSignal): Promise<void> {
    const paths = [...new Set(this.sources.values())].sort();
    if (paths.length === 0) return;
    for (const path of paths) if ((await stat(path)).isDirectory()) this.folders.push(path);
    const rootOf = (path: string): string => this.folders.findLast((folder) => isWithinFolder(path, folder)) ?? path;
    const volumes = await settleAll(
      [...new Set(paths.map(rootOf))].map(async (root, index) => {
        const name = await this.createVolume(`copy-${index}`);
        const volume = await engineCall("inspect a volume", this.engine.docker.getVolume(name).inspect());
        const place = (path: string, entry: string): { path: string; name: string } => {
          this.copies.set(path, { volume, entry });
          return { path, name: posix.join(`${index}`, entry) };
        };
        const files = paths.filter((path) => path !== root && rootOf(path) === root);
        const whole = place(root, this.folders.includes(root) && files.length === 0 ? "" : "copy");
        const links = files.map((file, number) => ({
          ...place(file, `file-${number}`),
          sameAs: posix.join(whole.name, relative(root, file)),
        }));
        return { entries: [whole, ...links], mount: volumeMount(name, `${index}`, { NoCopy: true }) };
      }),
    );
    const mounts = volumes.map(({ mount }) => mount);
    const entries = volumes.flatMap((volume) => volume.entries);
    await fillVolumes(this.engine, await image(), mounts, () => packOwnedEntries(entries), signal);
  }
}
