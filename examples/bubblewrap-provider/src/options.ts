import { absolutePathSchema, z } from "@paddock/core/provider";

export const options = {
  read_only_paths: z.array(absolutePathSchema).default([]).describe("More paths of the host to show, read-only."),
};

export type Options = typeof options;
