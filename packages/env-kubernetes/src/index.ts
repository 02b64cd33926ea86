import { defineProvider } from "@paddock/core/provider";
import { check } from "./check.js";
import { createSandbox } from "./create-sandbox.js";
import { diagnose } from "./diagnose.js";
import { prepareImages } from "./images.js";
import { inventory } from "./inventory.js";
import { options, shorthands } from "./options.js";

export default defineProvider({
  id: "kubernetes",
  description: "Run each session in its own pod of a Kubernetes cluster.",
  options,
  shorthands,
  capabilities: {
    isolated: true,
    images: true,
    dockerfiles: true,
    services: true,
    users: true,
    resources: ["cpu", "memory_mb", "storage_mb", "gpu", "gpu_type"],
    resizableResources: ["cpu", "memory_mb"],
    networkModes: ["public", "no-network", "allowlist", "denylist"],
    allowlistEntries: ["name", "wildcard", "ipv4", "ipv6", "ipv4-cidr", "ipv6-cidr", "port"],
    networkSwitching: true,
    networkEvents: true,
    endpoints: true,
    reverseEndpoints: true,
    usage: true,
    keep: true,
  },
  endsAtStorageLimit: true,
  servicesShareNetwork: true,
  check,
  create: createSandbox,
  prepareImages,
  inventory,
  diagnose,
});
