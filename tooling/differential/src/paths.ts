import { fileURLToPath } from "node:url";

/** From `src/` and `dist/` alike. */
const packageFile = (path: string) => fileURLToPath(new URL(`../${path}`, import.meta.url));

export const OWN_TASKS_DIR = packageFile("tasks");
export const RECORDED_FILE = packageFile("harbor-scores.json");
export const DELIBERATE_FILE = packageFile("deliberate.json");
export const PYTHON_SOURCE_DIR = packageFile("../../python/src");
export const PADDOCK_CLI = packageFile("node_modules/@paddock/cli/dist/main.js");
