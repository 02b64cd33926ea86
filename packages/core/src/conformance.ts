export type { CheckGroup } from "./conformance/check.js";
export type { ConformanceOptions, ConformanceSizes, NetworkTargets } from "./conformance/options.js";
export * from "./conformance/run.js";
