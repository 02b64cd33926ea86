import { execFile } from "node:child_process";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { discoverProviders, loadProvider, type Provider } from "@paddock/core";
import { messageOf, paramsJsonSchema } from "@paddock/core/internal";
import { capabilityMatrix } from "./capability-matrix.js";
import { EVIDENCE } from "./evidence.js";
import { fillBlocks } from "./markdown.js";
import { providerParamsTable, sharedParamsTable } from "./params-table.js";
import { methodsTable, type Protocol } from "./protocol.js";
import { pythonModels } from "./python-models.js";

/** Contents by path from the root. */
export type Files = Map<string, string>;

/** One line for each field, so that a change of one is a short diff. */
function formatSchema(value: unknown, key = "", indent = ""): string {
  const isSpread =
    indent === "" || ["properties", "definitions"].includes(key) || Object.hasOwn(Object(value), "title");
  if (!isSpread) return JSON.stringify(value);
  const lines = Object.entries(value as object).map(
    ([name, child]) => `${indent}  ${JSON.stringify(name)}: ${formatSchema(child, name, `${indent}  `)}`,
  );
  return `{\n${lines.join(",\n")}\n${indent}}`;
}

export function fillPages(pages: Files, providers: readonly Provider[], protocol?: Protocol): Files {
  const blocks = new Map<string, () => string>([
    ["params shared", sharedParamsTable],
    ["capabilities", () => capabilityMatrix(providers, EVIDENCE)],
    ...providers.map((provider) => [`params ${provider.id}`, () => providerParamsTable(provider)] as const),
  ]);
  if (protocol) blocks.set("methods", () => methodsTable(protocol));
  const unused = new Set(blocks.keys());
  const render = (name: string): string => {
    const block = blocks.get(name);
    if (!block) throw new Error(`no block is called "${name}". There are: ${[...blocks.keys()].join(", ")}`);
    unused.delete(name);
    return block();
  };
  const filled: Files = new Map();
  for (const [path, page] of pages) {
    try {
      filled.set(path, fillBlocks(page, render));
    } catch (cause) {
      throw new Error(`${path}: ${messageOf(cause)}`, { cause });
    }
  }
  const [missing] = unused;
  if (missing) throw new Error(`No page in docs/ has the block <!-- generated: ${missing} -->`);
  return filled;
}

async function readPages(root: string): Promise<Files> {
  const paths = (await readdir(join(root, "docs")))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`);
  return new Map(
    await Promise.all(paths.map(async (path) => [path, await readFile(join(root, path), "utf8")] as const)),
  );
}

/** Every file that is generated in whole or in part, as it should be. It reads the built packages. */
export async function generate(root: string): Promise<Files> {
  const where = { projectDir: root, installDir: root };
  const discovery = discoverProviders(where);
  if (discovery.problems.length > 0) throw new Error(discovery.problems.map(({ message }) => message).join("\n"));

  const providers: Provider[] = [];
  const schemas: Files = new Map();
  for (const { id, packageName } of discovery.providers) {
    const provider = await loadProvider(id, where);
    providers.push(provider);
    const folder = join("packages", packageName.replace("@paddock/", ""));
    schemas.set(join(folder, "params.schema.json"), `${formatSchema(paramsJsonSchema(provider))}\n`);
  }
  const askCli = async (...args: string[]): Promise<unknown> => {
    const cli = [join(root, "apps/cli/dist/main.js"), ...args];
    return JSON.parse((await promisify(execFile)(process.execPath, cli, { cwd: root, maxBuffer: 2 ** 24 })).stdout);
  };
  schemas.set("apps/cli/config.schema.json", `${formatSchema(await askCli("config", "schema"))}\n`);
  const protocol = (await askCli("serve", "--schema")) as Protocol;
  schemas.set("python/src/paddock/_models.py", pythonModels(protocol));
  return new Map([...fillPages(await readPages(root), providers, protocol), ...schemas]);
}

export async function staleAmong(files: Files, root: string): Promise<Files> {
  const stale: Files = new Map();
  for (const [path, wanted] of files) {
    const saved = await readFile(join(root, path), "utf8").catch((error: NodeJS.ErrnoException) =>
      error.code === "ENOENT" ? undefined : Promise.reject(error),
    );
    if (saved !== wanted) stale.set(path, wanted);
  }
  return stale;
}
