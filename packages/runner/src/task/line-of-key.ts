import { parse } from "smol-toml";

const MAX_CANDIDATES = 20;

function defines(toml: string, path: readonly PropertyKey[]): boolean | undefined {
  try {
    const step = (value: unknown, key: PropertyKey): unknown =>
      (value as Record<PropertyKey, unknown> | undefined)?.[key];
    return path.reduce(step, parse(toml, { integersAsBigInt: "asNeeded" })) !== undefined;
  } catch {
    // The text ends inside a value.
    return undefined;
  }
}

/** The parser keeps no positions. A key's line is the last one that names it while the text above still lacks it. */
export function lineOfKey(toml: string, path: readonly PropertyKey[]): number | undefined {
  const name = path.findLast((key) => typeof key === "string");
  if (name === undefined || !defines(toml, path)) return undefined;
  const lines = toml.split("\n");
  const candidates = [...lines.keys()].filter((index) => lines[index]?.includes(name));
  if (candidates.length > MAX_CANDIDATES) return undefined;
  const found = candidates.findLast((index) => defines(lines.slice(0, index).join("\n"), path) === false);
  return found === undefined ? undefined : found + 1;
}
