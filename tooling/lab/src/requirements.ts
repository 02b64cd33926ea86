import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { packageFile } from "./paths.js";

export const labPackages = (): string[] => readFileSync(packageFile("debian-packages.txt"), "utf8").trim().split(/\s+/);

export function requireRoot(): void {
  if (process.platform !== "linux") {
    throw new Error("The lab needs Linux. To test against your own Docker engine, set PADDOCK_TEST_ENGINE=own.");
  }
  if (process.getuid?.() !== 0) throw new Error("The lab needs root, to make network namespaces. Run it with sudo.");
}

export function requirePackages(packages: string[]): void {
  const format = "--showformat=${Package} ${db:Status-Status}\\n";
  const { stdout, error } = spawnSync("dpkg-query", ["--show", format, ...packages], { encoding: "utf8" });
  if (error) throw new Error("The lab needs Debian. To test against your own engine, set PADDOCK_TEST_ENGINE=own.");
  const missing = packages.filter((name) => !stdout.split("\n").includes(`${name} installed`));
  if (missing.length > 0) {
    throw new Error(`The lab lacks packages. Run: apt-get install --no-install-recommends ${missing.join(" ")}`);
  }
}
