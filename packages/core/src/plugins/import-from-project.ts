import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { resolve as resolveModule } from "import-meta-resolve";

export function isModulePath(specifier: string): boolean {
  return /^\.{0,2}\/|\.[cm]?[jt]s$/.test(specifier);
}

/** Imports a path or a package as the user's project would, wherever Paddock itself is installed. */
export async function importFromProject(
  specifier: string,
  { projectDir = process.cwd() }: { projectDir?: string } = {},
): Promise<Record<string, unknown>> {
  const path = resolve(projectDir, specifier);
  const isFile = /^\.{0,2}\//.test(specifier) || (isModulePath(specifier) && existsSync(path));
  const importer = pathToFileURL(join(resolve(projectDir), "package.json")).href;
  return import(/* @vite-ignore */ isFile ? pathToFileURL(path).href : resolveModule(specifier, importer));
}
