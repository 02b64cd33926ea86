import { z } from "@paddock/core/provider";

export const options = {
  inherit_env: z
    .union([z.array(z.string().min(1)), z.boolean()])
    .default([])
    .describe("More host variables for commands to see, by name; true passes all of them, credentials too."),
};

export type Options = typeof options;
