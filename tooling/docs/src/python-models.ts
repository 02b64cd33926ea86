import type { Protocol, Schema } from "./protocol.js";

const SCALARS: Record<string, string> = { string: "str", integer: "int", number: "float", boolean: "bool" };

interface PythonType {
  annotation: string;
  /** The expression that converts a value from the wire, if it needs converting. */
  convert?(value: string): string;
}

function optional({ annotation, convert }: PythonType): PythonType {
  return {
    annotation: `${annotation} | None`,
    convert: convert && ((value) => `None if ${value} is None else ${convert(value)}`),
  };
}

/** Python has times in seconds. */
function typeOf(schema: Schema, isMilliseconds = false): PythonType {
  const branches = Array.isArray(schema.type) ? schema.type.map((type) => ({ ...schema, type })) : schema.anyOf;
  const [only, ...others] = branches?.filter(({ type }) => type !== "null") ?? [];
  if (only && others.length === 0) return optional(typeOf(only, isMilliseconds));
  if (isMilliseconds) return { annotation: "float", convert: (value) => `${value} / 1000` };
  const name = schema.$ref?.split("/").at(-1);
  if (name) return { annotation: name, convert: (value) => `${name}._from_wire(${value})` };
  if (schema.enum) return { annotation: `Literal[${schema.enum.map((word) => JSON.stringify(word)).join(", ")}]` };
  if (schema.items) {
    const { annotation, convert } = typeOf(schema.items);
    return {
      annotation: `list[${annotation}]`,
      convert: convert && ((value) => `[${convert("item")} for item in ${value}]`),
    };
  }
  if (schema.additionalProperties)
    return { annotation: `dict[str, ${typeOf(schema.additionalProperties).annotation}]` };
  if (Object.keys(schema).length === 0) return { annotation: "Any" };
  const annotation = SCALARS[String(schema.type)];
  if (!annotation) throw new Error(`Python has no type for ${JSON.stringify(schema)}`);
  return { annotation };
}

function classOf(name: string, { description, properties = {}, required = [] }: Schema): string {
  const fields = Object.entries(properties).map(([key, schema]) => {
    const own = typeOf(schema, key.endsWith("Ms"));
    const isRequired = required.includes(key);
    const { annotation, convert } = isRequired ? own : optional(own);
    const field = key.replace(/Ms$/, "").replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
    const value = isRequired ? `wire["${key}"]` : `wire.get("${key}")`;
    return { declared: `    ${field}: ${annotation}`, passed: `            ${field}=${convert?.(value) ?? value},` };
  });
  return [
    ...["@dataclass(frozen=True, kw_only=True)", `class ${name}:`, `    """${description}"""`, ""],
    ...fields.map(({ declared }) => declared),
    ...["", "    @staticmethod", `    def _from_wire(wire: Mapping[str, Any]) -> ${name}:`, `        return ${name}(`],
    ...fields.map(({ passed }) => passed),
    "        )",
  ].join("\n");
}

/** The Python package's classes for the protocol's named results. */
export function pythonModels({ protocolVersion, $defs }: Protocol): string {
  const head = `"""Generated from the schemas of \`paddock serve\` by \`npm run docs\`. Do not edit it. Times are in seconds."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

PROTOCOL_VERSION = ${protocolVersion}`;
  return `${[head, ...Object.entries($defs).map(([name, schema]) => classOf(name, schema))].join("\n\n\n")}\n`;
}
