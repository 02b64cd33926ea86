import { existsSync, type Stats } from "node:fs";
import { lstat, readdir, readFile } from "node:fs/promises";
import { join, posix } from "node:path";

export interface BuildContextEntry {
  /** Relative to the context, with `/`. */
  name: string;
  /** On the host. */
  path: string;
  stats: Stats;
}

/** What `.dockerignore` leaves of a build context, in a fixed order, parents first, without following links. */
export async function* walkBuildContext(dockerfile: string, folder: string): AsyncGenerator<BuildContextEntry> {
  const { default: dockerignore } = await import("@balena/dockerignore");
  const rulesPath = [`${dockerfile}.dockerignore`, join(folder, ".dockerignore")].find(existsSync);
  const lines = rulesPath ? new TextDecoder().decode(await readFile(rulesPath)).split(/\r?\n/) : [];
  const rules = dockerignore.default({ ignorecase: false }).add(lines);
  // With a `!` rule, an ignored folder may hold a file that is not.
  const hasExceptions = lines.some((line) => line.trim().startsWith("!"));

  async function* walk(within: string): AsyncGenerator<BuildContextEntry> {
    for (const child of (await readdir(join(folder, within))).sort()) {
      const name = posix.join(within, child);
      const isIgnored = rules.ignores(name);
      if (isIgnored && !hasExceptions) continue;
      const path = join(folder, name);
      const stats = await lstat(path);
      if (!isIgnored) yield { name, path, stats };
      if (stats.isDirectory()) yield* walk(name);
    }
  }
  yield* walk("");
}
