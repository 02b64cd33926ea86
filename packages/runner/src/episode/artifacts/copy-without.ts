import { chmod, cp, lstat, mkdtemp, rm } from "node:fs/promises";
import { join, relative } from "node:path";

/**
 * Calls `use` with a temporary copy of the folder, made in `scratchDir`, that lacks the relative paths in `omitted`. It
 * also lacks a file or link where one of those paths needs a folder.
 */
export async function withCopyWithout(
  folder: string,
  omitted: readonly string[],
  scratchDir: string,
  use: (copy: string) => Promise<void>,
): Promise<void> {
  const scratch = await mkdtemp(join(scratchDir, ".copy-"));
  const folders: string[] = [];
  const filter = async (from: string, to: string): Promise<boolean> => {
    const name = relative(folder, from);
    if (omitted.includes(name)) return false;
    if (!(await lstat(from)).isDirectory()) return !omitted.some((path) => path.startsWith(`${name}/`));
    folders.push(to);
    return true;
  };
  try {
    const copy = join(scratch, "copy");
    await cp(folder, copy, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true, filter });
    await use(copy);
  } finally {
    // A read-only folder cannot be emptied. If one stays so, the removal reports it.
    await Promise.allSettled(folders.map((path) => chmod(path, 0o700)));
    await rm(scratch, { recursive: true, force: true });
  }
}
