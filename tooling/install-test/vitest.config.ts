import shared from "@paddock/config/vitest";

// Installs wait on a registry, so they get longer before they count as hung.
const TIMEOUT_MS = 600_000;

export default {
  ...shared,
  test: { ...shared.test, testTimeout: TIMEOUT_MS, hookTimeout: TIMEOUT_MS, globalSetup: "test/support/pack.ts" },
};
