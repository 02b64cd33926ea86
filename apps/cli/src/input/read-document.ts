import { messageOf, PaddockError } from "@paddock/core";
import { parseJson } from "./parse-json.js";
import { MAX_DEPTH, readText } from "./read-text.js";

async function parseYaml(text: string, path: string): Promise<unknown> {
  const { LineCounter, parseDocument, visit } = await import("yaml");
  const lineCounter = new LineCounter();
  const fail = (offset: number, cause: string): never => {
    const { line, col } = lineCounter.linePos(offset);
    const hint = text.includes("\u00a0") ? ". The file has a no-break space, which YAML reads as a letter" : "";
    throw new PaddockError("invalid_spec", `${path}:${line}:${col}: ${cause}${hint}`);
  };
  // Pretty errors would quote the line, with any secret on it.
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true });
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) fail(fault.pos[0], fault.code === "MULTIPLE_DOCS" ? "a second document starts here" : fault.message);
  visit(document, {
    Alias(_key, { source, range }, ancestors) {
      if (ancestors.some((ancestor) => "anchor" in ancestor && ancestor.anchor === source)) {
        fail(range?.[0] ?? 0, `*${source} makes a value contain itself`);
      }
    },
    Collection(_key, node, ancestors) {
      const depth = ancestors.filter((ancestor) => "items" in ancestor).length + 1;
      if (depth > MAX_DEPTH) fail(node.range?.[0] ?? 0, `nests deeper than ${MAX_DEPTH} levels`);
    },
  });
  try {
    return document.toJS();
  } catch (error) {
    throw new PaddockError("invalid_spec", `${path}: ${messageOf(error)}`);
  }
}

/** JSON if the name says so, and else YAML. */
export async function readDocument(path: string): Promise<unknown> {
  const text = await readText(path);
  return /\.jsonc?$/i.test(path) ? parseJson(text, path, { isFile: true }) : parseYaml(text, path);
}

/** The value of a flag that takes JSON or `@file`. */
export async function readParamsFlag(flag: string, value: string): Promise<{ name: string; params: unknown }> {
  if (!value.startsWith("@")) return { name: flag, params: parseJson(value, flag, { isFile: false }) };
  return { name: `${flag} ${value}`, params: await readDocument(value.slice(1)) };
}
