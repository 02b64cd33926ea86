import { readFileSync } from "node:fs";
import { z } from "zod";
import { rewardsSchema } from "./score.js";

const schema = z.record(
  z.string(),
  z.strictObject({
    oracle: rewardsSchema.optional(),
    nop: rewardsSchema.optional(),
    reason: z.string().min(1),
    /** The difference comes from the sandbox and not from the scoring, so Harbor has it on the plug-in too. */
    inPlugin: z.literal(true).optional(),
  }),
);

/** By task: the rewards that Paddock gives instead of Harbor's, and why. An agent that is left out must match Harbor. */
export type Deliberate = z.infer<typeof schema>;

export function readDeliberate(file: string): Deliberate {
  const parsed = schema.safeParse(JSON.parse(readFileSync(file, "utf8")));
  if (!parsed.success) throw new Error(`${file} is not a list of differences:\n${z.prettifyError(parsed.error)}`);
  return parsed.data;
}

export function inPlugin(deliberate: Deliberate): Deliberate {
  return Object.fromEntries(Object.entries(deliberate).filter(([, entry]) => entry.inPlugin));
}
