export { type Engine, findEngine, findLab, type Lab, type LabEngine } from "./find.js";
