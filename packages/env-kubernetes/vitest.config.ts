import shared from "@paddock/config/vitest";

// One test restarts the API server, which breaks every other file's commands. Most of a test's time is spent waiting.
export default { ...shared, test: { ...shared.test, fileParallelism: false, maxConcurrency: 8, testTimeout: 300_000 } };
