import { defineProvider } from "@paddock/core/provider";
import { check } from "./check.js";
import { createSandbox } from "./create-sandbox.js";
import { diagnose } from "./diagnose.js";
import { inventory } from "./inventory.js";
import { options, refusedOptions, shorthands } from "./options.js";

export default defineProvider({
  id: "opensandbox",
  description: "Start an isolated OpenSandbox sandbox per task.",
  options,
  shorthands,
  refusedOptions,
  capabilities: {
    isolated: true,
    images: true,
    users: true,
    resources: ["cpu", "memory_mb", "gpu"],
    endpoints: true,
    keep: true,
  },
  check,
  create: createSandbox,
  inventory,
  diagnose,
});
