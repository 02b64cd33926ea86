import { posix } from "node:path";
import { MAIN_SERVICE, type ResolvedSpec, type ServiceMount } from "@paddock/core";
import { isWithin } from "../sandbox/is-within.js";

const overlap = (one: string, other: string): boolean => isWithin(one, other) || isWithin(other, one);

/** A path that stands for the mount's storage. Copies and binds share it with those of the folders around them. */
const storageOf = (mount: ServiceMount): string[] =>
  mount.type !== "tmpfs" && mount.source ? [posix.join(mount.type, mount.source)] : [];

/** Whether a side service can write to this folder of main, or to one inside it, through storage that both mount. */
export function isSharedWithService(folder: string, spec: ResolvedSpec): boolean {
  const { [MAIN_SERVICE]: main, ...others } = spec.params.setup.services ?? {};
  const writable = Object.values(others).flatMap(({ mounts = [] }) => mounts.filter(({ read_only }) => !read_only));
  const ours = (main?.mounts ?? []).flatMap((mount) => {
    if (!isWithin(folder, mount.target)) return isWithin(mount.target, folder) ? storageOf(mount) : [];
    return storageOf(mount).map((storage) => posix.join(storage, posix.relative(mount.target, folder)));
  });
  return writable.flatMap(storageOf).some((theirs) => ours.some((storage) => overlap(storage, theirs)));
}
