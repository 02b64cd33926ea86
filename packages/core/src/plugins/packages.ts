import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

export interface PackageJson {
  name?: string;
  version?: string;
  paddock?: unknown;
  dependencies?: object;
  devDependencies?: object;
  optionalDependencies?: object;
}

export function ancestorsOf(folder: string): string[] {
  const path = resolve(folder);
  return dirname(path) === path ? [path] : [path, ...ancestorsOf(dirname(path))];
}

export function isPackage(folder: string): boolean {
  return existsSync(join(folder, "package.json"));
}

export function readPackageJson(folder: string): PackageJson {
  return JSON.parse(new TextDecoder().decode(readFileSync(join(folder, "package.json")))) ?? {};
}

/** The folders of a package's direct dependencies, of those that are installed. */
export function dependencyFolders(folder: string, json: PackageJson): string[] {
  const searched = ancestorsOf(realpathSync(folder)).map((ancestor) => join(ancestor, "node_modules"));
  // An installed package's development dependencies are not its user's.
  const isInstalled = ancestorsOf(folder).some((ancestor) => basename(ancestor) === "node_modules");
  const names = Object.keys({
    ...json.dependencies,
    ...json.optionalDependencies,
    ...(!isInstalled && json.devDependencies),
  });
  return names.flatMap((name) => searched.map((modules) => join(modules, name)).find(isPackage) ?? []);
}

/** Every package in a `node_modules` that no project describes, as npm's global one. */
export function packagesIn(modulesFolder: string): string[] {
  return readdirSync(modulesFolder)
    .flatMap((name) =>
      name.startsWith("@") ? readdirSync(join(modulesFolder, name)).map((part) => join(name, part)) : name,
    )
    .map((name) => join(modulesFolder, name))
    .filter(isPackage);
}
