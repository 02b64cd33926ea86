import { z } from "zod";
import { parseStrict } from "./parse-strict.js";

const SIZE = /^(\d+(?:\.\d+)?)\s*(b|[kmgt](?:i?b?))$/i;
const MEBIBYTES_PER_UNIT: Record<string, number> = { b: 2 ** -20, k: 2 ** -10, m: 1, g: 2 ** 10, t: 2 ** 20 };

/** Text such as `6g`, `6G` or `6GiB`, as whole MiB. Units are binary. A bare number is ambiguous, so it is refused. */
export const sizeSchema = z
  .string({ error: 'expected a size with its unit, such as "512m" or "6g"' })
  .transform((text, context) => {
    const [, amount, unit = ""] = SIZE.exec(text.trim()) ?? [];
    const mebibytes = Math.floor(Number(amount) * (MEBIBYTES_PER_UNIT[unit.charAt(0).toLowerCase()] ?? Number.NaN));
    if (mebibytes >= 1) return mebibytes;
    context.addIssue(`${JSON.stringify(text)} is not a size of 1 MiB or more with its unit, such as "512m" or "6g"`);
    return z.NEVER;
  });

export function parseSizeMebibytes(text: string): number {
  return parseStrict(sizeSchema, text, "size");
}
