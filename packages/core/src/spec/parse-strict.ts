import { distance } from "fastest-levenshtein";
import type { z } from "zod";
import { PaddockError } from "../errors.js";

const MAX_REPORTED_ISSUES = 5;
const MAX_COMPARED_LENGTH = 200;

/** The candidate that is spelt most like the word. One that holds the word, or is held by it, wins a near tie. */
export function nearestName(word: string, candidates: readonly string[]): string | undefined {
  const typed = word.slice(0, MAX_COMPARED_LENGTH).toLowerCase();
  const cost = (candidate: string): number => {
    const name = candidate.toLowerCase();
    const edits = distance(typed, name);
    return name.includes(typed) || typed.includes(name) ? edits / 4 : edits;
  };
  return candidates.toSorted((left, right) => cost(left) - cost(right))[0];
}

export function unknownKeyMessage(key: string, nearest: string | undefined): string {
  return `unknown key ${JSON.stringify(key)}${nearest ? `; the nearest valid one is "${nearest}"` : ""}`;
}

function explainUnknownKeys(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== "unrecognized_keys") return undefined;
  const validKeys = Object.keys((issue.inst as z.ZodObject | undefined)?.shape ?? {});
  return issue.keys
    .slice(0, MAX_REPORTED_ISSUES)
    .map((key) => unknownKeyMessage(key, nearestName(key, validKeys)))
    .join("; ");
}

function explain(issue: z.core.$ZodIssue, parentPath: readonly PropertyKey[]): string[] {
  const path = [...parentPath, ...issue.path];
  const located = (message: string): string[] => [path.length > 0 ? `${path.join(".")}: ${message}` : message];
  if (issue.code === "invalid_key") return issue.issues.flatMap((inner) => explain(inner, path));
  if (issue.code !== "invalid_union" || issue.errors.length === 0) return located(issue.message);

  // The branch that took the value's type has the message that the user needs.
  const isWrongType = (inner: z.core.$ZodIssue): boolean => inner.code === "invalid_type" && inner.path.length === 0;
  const branch = issue.errors.find((issues) => !issues.some(isWrongType));
  if (branch) return branch.flatMap((inner) => explain(inner, path));
  const types = issue.errors.flat().flatMap((inner) => (inner.code === "invalid_type" ? [inner.expected] : []));
  return located(`expected ${[...new Set(types)].join(" or ")}`);
}

/** Parses what a user wrote. A fault is one `invalid_spec` that names the source, the path and the way out. */
export function parseStrict<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  sourceName: string,
): z.output<Schema> {
  const result = schema.safeParse(value, { error: explainUnknownKeys });
  if (result.success) return result.data;
  const faults = result.error.issues.flatMap((issue) => explain(issue, []));
  throw new PaddockError("invalid_spec", `${sourceName}: ${faults.slice(0, MAX_REPORTED_ISSUES).join("; ")}`);
}
