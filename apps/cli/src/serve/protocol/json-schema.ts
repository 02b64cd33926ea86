import { z } from "zod";
import { METHODS } from "./methods.js";
import { errorData, event, PROTOCOL_VERSION } from "./values.js";

export function protocolJsonSchema(): object {
  const methods = Object.entries(METHODS).map(([name, { description, params, result }]) => [
    name,
    z.object({ params, result }).describe(description),
  ]);
  const schema = z.object({ methods: z.object(Object.fromEntries(methods)), event, errorData });
  // As an input schema, it leaves room for result fields that a later release adds.
  return { title: "paddock serve", protocolVersion: PROTOCOL_VERSION, ...z.toJSONSchema(schema, { io: "input" }) };
}
