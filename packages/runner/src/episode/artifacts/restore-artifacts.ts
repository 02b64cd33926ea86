import { lstatSync, type Stats } from "node:fs";
import { lstat, readdir, readlink } from "node:fs/promises";
import { join, posix } from "node:path";
import { MAIN_SERVICE, type ResolvedSpec } from "@paddock/core";
import { refuseArtifactOverTests } from "../../task/verifier-task.js";
import { TaskError } from "../../task-error.js";
import { isWithin } from "../sandbox/is-within.js";
import type { Collector } from "../sandbox/or-warn.js";
import { runStep } from "../sandbox/step.js";
import type { TaskSandbox } from "../sandbox/task-sandbox.js";
import AROUND_MOUNTS from "./around-mounts.sh";
import { withCopyWithout } from "./copy-without.js";
import { listMountPoints, listMounts } from "./mounts.js";
import type { Handover, SavedArtifact } from "./save-artifacts.js";

const PATHS_PER_COMMAND = 25;

/** `..` is allowed only at the start. After a name, which may itself be a link, it could lead anywhere. */
export function staysWithin(target: string, depth: number): boolean {
  const parts = target.split("/").filter((part) => part !== "" && part !== ".");
  const ups = parts.lastIndexOf("..") + 1;
  return !posix.isAbsolute(target) && ups <= depth && parts.slice(0, ups).every((part) => part === "..");
}

/** Such a link could pass the verifier's own expected output off as the agent's. */
async function* linksLeaving(root: string, depth: number, folders: readonly string[] = []): AsyncGenerator<string> {
  for (const entry of await readdir(join(root, ...folders), { withFileTypes: true })) {
    const path = [...folders, entry.name];
    if (entry.isDirectory()) yield* linksLeaving(root, depth, path);
    else if (entry.isSymbolicLink() && !staysWithin(await readlink(join(root, ...path)), depth + folders.length)) {
      yield path.join("/");
    }
  }
}

interface Restoring extends Collector {
  sandbox: TaskSandbox;
  /** The user's own mounts. */
  sharedFolders: readonly string[];
  /** Whether each mount point is read-only. */
  points: ReadonlyMap<string, boolean>;
}

/** Undefined if nothing is there, or if the way there leads through a link or a file. */
function statusBelow(root: string, relativePath: string): Stats | undefined {
  let path = root;
  let status: Stats | undefined = lstatSync(path);
  for (const part of relativePath.split("/").filter(Boolean)) {
    if (!status?.isDirectory()) return undefined;
    path = join(path, part);
    status = lstatSync(path, { throwIfNoEntry: false });
  }
  return status;
}

/**
 * Restores the part of an artifact that is at `path` and in the same mount. A mount point cannot be removed, so it is
 * emptied.
 */
async function restorePart(artifact: SavedArtifact, target: string, path: string, restoring: Restoring): Promise<void> {
  const { sandbox, points, dir, signal, warn } = restoring;
  const { session, adminUser: user, foreignOwner } = sandbox;
  const { source } = artifact;
  const own = [...points.keys()].filter((point) => isWithin(path, point)).sort();
  if (points.get(own.at(-1) ?? "")) {
    return warn(`${path} is read-only in the verifier, so it does not get that part of the artifact ${source}`);
  }
  const name = posix.relative(target, path);
  const hostPath = join(artifact.hostPath, name);
  const status = statusBelow(artifact.hostPath, name);
  const inner = [...points.keys()].filter((point) => point !== path && isWithin(point, path));
  const run = (script: string, args: string[]): Promise<string> =>
    sandbox.runAdminScript(`Restoring the artifact ${source}`, script, signal, args);
  const runAroundMounts = (...command: string[]): Promise<string> =>
    run(AROUND_MOUNTS, [inner.map((point) => `/${point}//`).join(""), path, ...command]);

  // What the agent deleted must not come back with the image.
  const isFixed = points.has(path) || inner.length > 0;
  const isFolder = isFixed ? (await run('[ ! -d "$1" ] || echo yes', [path])) !== "" : status?.isDirectory();
  if (inner.length > 0) await runAroundMounts("rm", "-rf");
  else if (isFolder) await run('[ -d "$1" ] || rm -f "$1"; rm -rf "$1"/* "$1"/.[!.]* "$1"/..?*', [path]);
  else await run(isFixed ? ': >"$1"' : 'rm -rf "$1"', [path]);
  if (!status) return;
  if (!(isFolder ? status.isDirectory() : status.isFile())) {
    return warn(`The verifier's mounts need a ${isFolder ? "folder" : "file"} at ${path}, so it is left empty`);
  }

  const upload = async (from: string): Promise<void> => {
    await session.upload(from, path, { user, signal });
    const links: string[] = [];
    const depth = name.split("/").filter(Boolean).length;
    if (isFolder) for await (const link of linksLeaving(from, depth)) links.push(`${path}/${link}`);
    for (let start = 0; start < links.length; start += PATHS_PER_COMMAND) {
      await run('rm -f "$@"', links.slice(start, start + PATHS_PER_COMMAND));
    }
    if (links.length > 0)
      warn(`Left out ${links.length} link(s) that lead out of the artifact ${source}, such as ${links[0]}`);
  };
  const omitted = inner.map((point) => posix.relative(path, point));
  await (inner.length > 0 ? withCopyWithout(hostPath, omitted, dir, upload) : upload(hostPath));

  if (!foreignOwner) return;
  if (inner.length === 0) return void (await run('chown -Rh "$@"', [foreignOwner, path]));
  await runAroundMounts("chown", "-Rh", foreignOwner);
  const parents = omitted.flatMap((point) =>
    point.split("/").map((_, count, parts) => posix.join(path, ...parts.slice(0, count))),
  );
  const ownParents = parents.filter((parent) => !inner.some((point) => isWithin(parent, point)));
  await run('chown -h "$@"', [foreignOwner, ...new Set(ownParents)]);
}

async function restore(artifact: SavedArtifact, restoring: Restoring): Promise<void> {
  const { sandbox, sharedFolders, points, warn } = restoring;
  const { session } = sandbox;
  const { source, hostPath } = artifact;
  const target = posix.resolve(sandbox.pathOf(source));
  refuseArtifactOverTests(sandbox.task, posix.join("/", posix.relative(session.rootDir, target)));
  // Paddock did not make such a folder, so it must not clear it.
  if (!isWithin(target, session.rootDir) || sharedFolders.some((folder) => isWithin(target, folder))) {
    return warn(
      `The artifact ${source} is in a folder of yours that both sandboxes share, so the verifier sees all of it`,
    );
  }
  const inner = sharedFolders.find((folder) => isWithin(folder, target));
  if (inner) {
    const message = `Restoring the artifact ${source} would clear ${inner}, which you mounted. Mount it elsewhere`;
    throw new TaskError("unsupported", message);
  }
  const status = await lstat(hostPath);
  if (status.isSymbolicLink()) return warn(`The artifact ${source} is a link, so the verifier does not get it`);
  const mounted = [...points.keys()].filter((point) => isWithin(point, target));
  for (const path of new Set([target, ...mounted])) await restorePart(artifact, target, path, restoring);
}

/** In a regrade any mount may be the user's folder, which must not be cleared and no longer holds the agent's work. */
function refuseMountedArtifacts(
  sandbox: TaskSandbox,
  artifacts: readonly SavedArtifact[],
  mountPoints: readonly string[],
): void {
  for (const { source } of artifacts) {
    const target = posix.resolve(sandbox.pathOf(source));
    const isMounted = mountPoints.some((point) => isWithin(target, point) || isWithin(point, target));
    if (isWithin(target, sandbox.session.rootDir) && !isMounted) continue;
    throw new TaskError(
      "not_regradable",
      `The artifact ${source} cannot be restored, because it overlaps a mounted folder`,
    );
  }
}

/** Puts each artifact where it was in the agent's sandbox. */
export function restoreArtifacts(
  sandbox: TaskSandbox,
  { artifacts, mounts }: Handover,
  spec: ResolvedSpec,
  { signal: parent, dir, warn, stopIfDiskFull }: Collector,
): Promise<void> {
  return runStep("Restoring the artifacts", parent, async (signal) => {
    const own = await listMounts(sandbox, signal);
    if (!mounts) refuseMountedArtifacts(sandbox, artifacts, [...own.values()]);
    const shared = [...own].flatMap(([key, point]) => (mounts?.has(key) ? point : []));
    // A path of the host is the user's, even if only the verifier has it.
    const binds = (spec.params.setup.services?.[MAIN_SERVICE]?.mounts ?? []).flatMap((mount) =>
      mount.type === "bind" && !mount.read_only ? posix.resolve(mount.target) : [],
    );
    const points = await listMountPoints(sandbox, signal);
    const restoring = { sandbox, sharedFolders: [...shared, ...binds], points, signal, dir, warn, stopIfDiskFull };
    for (const artifact of artifacts) await restore(artifact, restoring);
  });
}
