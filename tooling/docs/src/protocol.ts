import { code, table, text } from "./markdown.js";

/** The part of JSON Schema that the protocol of `paddock serve` uses. */
export interface Schema {
  $ref?: string;
  type?: string | string[];
  description?: string;
  enum?: string[];
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema;
  required?: string[];
}

export interface Protocol {
  protocolVersion: number;
  properties: { methods: { properties: Record<string, Schema> } };
  $defs: Record<string, Schema>;
}

export function methodsTable({ properties: { methods } }: Protocol): string {
  const rows = Object.entries(methods.properties).map(([name, { description = "", properties }]) => {
    const { properties: params = {}, required = [] } = properties?.params ?? {};
    const names = Object.keys(params).map((key) => code(required.includes(key) ? key : `${key}?`));
    return [code(name), names.join(", "), text(description)];
  });
  return table(["Method", "Params", "What it does"], rows);
}
