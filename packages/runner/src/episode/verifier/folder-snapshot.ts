import { isPaddockError } from "@paddock/core";
import type { TaskSandbox } from "../sandbox/task-sandbox.js";

const MAX_FOLDERS = 100;

/** The paths in each folder of a tree. Folders past the limit have no entry, so nothing in them counts as new. */
export type FolderSnapshot = ReadonlyMap<string, ReadonlySet<string>>;

/** Lists the tree from the top, and follows no link. With `only`, it enters only the folders which that one has. */
export async function snapshotFolder(
  { session, adminUser: user }: TaskSandbox,
  root: string,
  signal: AbortSignal,
  only?: FolderSnapshot,
): Promise<FolderSnapshot> {
  const snapshot = new Map<string, Set<string>>();
  const folders = [root];
  for (const folder of folders) {
    // A service may delete a folder at any time.
    const entries = await session
      .list(folder, { user, signal })
      .catch((error: unknown) => (isPaddockError(error, "file_not_found") ? [] : Promise.reject(error)));
    snapshot.set(folder, new Set(entries.map(({ name }) => `${folder}/${name}`)));
    for (const { name, type } of entries) {
      const path = `${folder}/${name}`;
      if (type === "directory" && folders.length < MAX_FOLDERS && (only?.has(path) ?? true)) folders.push(path);
    }
  }
  return snapshot;
}

export function findNewPaths(before: FolderSnapshot, after: FolderSnapshot): string[] {
  return [...after].flatMap(([folder, paths]) => [...paths].filter((path) => before.get(folder)?.has(path) === false));
}
