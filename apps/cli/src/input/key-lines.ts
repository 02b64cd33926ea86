import jsonc from "jsonc-parser";
import type { Document, LineCounter } from "yaml";

/** The line, from 1, of each dotted key and list index of a file. */
export type KeyLines = ReadonlyMap<string, number>;

export function jsonKeyLines(text: string): KeyLines {
  const lines = new Map<string, number>();
  const add = (path: jsonc.JSONPath, line: number): void => {
    if (path.length > 0 && !lines.has(path.join("."))) lines.set(path.join("."), line + 1);
  };
  jsonc.visit(text, {
    onObjectProperty: (key, _offset, _length, line, _column, pathOf) => add([...pathOf(), key], line),
    onLiteralValue: (_value, _offset, _length, line, _column, pathOf) => add(pathOf(), line),
  });
  return lines;
}

/** A key that an alias or a merge brings has the line where it is written. The aliases must be known to be bounded. */
export function yamlKeyLines(yaml: typeof import("yaml"), document: Document, lineCounter: LineCounter): KeyLines {
  const lines = new Map<string, number>();
  const add = (field: string, start: unknown, value: unknown): void => {
    if (lines.has(field) || !yaml.isNode(start)) return;
    lines.set(field, lineCounter.linePos(start.range?.[0] ?? 0).line);
    walk(value, `${field}.`);
  };
  const walk = (node: unknown, prefix: string, isMerged = false): void => {
    if (yaml.isAlias(node)) walk(node.resolve(document), prefix, isMerged);
    else if (yaml.isSeq(node)) {
      for (const [index, item] of node.items.entries()) {
        if (isMerged) walk(item, prefix);
        else add(prefix + index, item, item);
      }
    } else if (yaml.isMap(node)) {
      const isMerge = ({ key }: { key: unknown }): boolean => yaml.isScalar(key) && typeof key.value === "symbol";
      for (const pair of node.items) if (!isMerge(pair)) add(prefix + String(pair.key), pair.key, pair.value);
      for (const { value } of node.items.filter(isMerge)) walk(value, prefix, true);
    }
  };
  walk(document.contents, "");
  return lines;
}
