import { defineProvider } from "@paddock/core/provider";
import { inventory } from "./inventory.js";
import { options } from "./options.js";
import { check, createSandbox } from "./sandbox.js";

export default defineProvider({
  id: "bubblewrap",
  description: "Run each session in Linux namespaces, with this machine's programs.",
  options,
  capabilities: { isolated: true, networkModes: ["public", "no-network"], endsWithOwner: true },
  check,
  create: createSandbox,
  inventory,
});
