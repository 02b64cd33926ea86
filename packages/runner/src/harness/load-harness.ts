import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { importFromProject, messageOf, nearestName, PaddockError } from "@paddock/core";
import type { LoadedHarness } from "./agent.js";
import { commandHarness } from "./command.js";
import type { Harness } from "./harness.js";
import { moduleHarness } from "./module.js";
import { nopHarness } from "./nop.js";
import { oracleHarness } from "./oracle.js";

const BUILT_IN = new Map([
  ["oracle", oracleHarness],
  ["nop", nopHarness],
  ["command", commandHarness],
]);

function digestOfFile(path: string): string | undefined {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
  return `sha256:${createHash("sha256").update(readFileSync(path)).digest("hex")}`;
}

export async function loadHarness(
  harness: string | Harness,
  params: unknown,
  projectDir: string,
): Promise<LoadedHarness> {
  if (typeof harness !== "string") return moduleHarness(harness, "module", params);
  const builtIn = BUILT_IN.get(harness);
  if (builtIn) return builtIn(params);

  const exported = (await importFromProject(harness, { projectDir }).catch((error: unknown) => {
    const names = [...BUILT_IN.keys()];
    const nearest = /[./]/.test(harness) ? "" : ` (the nearest is "${nearestName(harness, names)}")`;
    const way = `Name one of ${names.join(", ")}${nearest}, or a module such as ./agent.mjs`;
    // Node names core as the importer of a file that is missing, which says nothing to the user.
    const cause = messageOf(error).replace(/ imported from \S+[\\/]core[\\/]dist[\\/]\S+$/, "");
    const message = `Cannot load the harness "${harness}": ${cause}. ${way}`;
    throw new PaddockError("invalid_spec", message, { cause: error });
  })) as Partial<Harness> & { default?: Harness };
  const module = (exported.run ? exported : (exported.default ?? exported)) as Harness;
  return { ...moduleHarness(module, harness, params), digest: digestOfFile(resolve(projectDir, harness)) };
}
