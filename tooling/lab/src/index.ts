export type { Cluster } from "./cluster/describe.js";
export type { Engine, Lab, LabEngine } from "./describe.js";
export { findCluster, findEngine, findLab } from "./find.js";
export { type PrivateEngine, type PrivateEngineOptions, startPrivateEngine } from "./private-engine.js";
export { seededDigest } from "./seeded.js";
export type { Arrival } from "./traffic.js";
export { KIT_NETWORK } from "./world.js";
