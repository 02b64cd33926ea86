import { type Cluster, describeCluster } from "./cluster/describe.js";
import { isClusterUp } from "./cluster/lifecycle.js";
import { liveDaemon } from "./daemons.js";
import { describeEngine, type Engine, type LabEngine } from "./describe.js";
import { describeOwnEngine } from "./own-engine.js";
import { labProblem } from "./state.js";

function chosenEngine(): string {
  const choice = process.env.PADDOCK_TEST_ENGINE || "lab";
  if (["lab", "own", "podman"].includes(choice)) return choice;
  throw new Error(`PADDOCK_TEST_ENGINE is ${JSON.stringify(choice)}; it must be lab, own or podman.`);
}

function skip(reason: string, kind = "Docker"): undefined {
  if (process.env.CI) throw new Error(`A ${kind} suite cannot run, which is a failure in CI: ${reason}`);
  // Not console.warn: a test runner may drop what a file logs when all its tests are skipped.
  process.stderr.write(`Skipping a ${kind} suite: ${reason}\n`);
}

/** The lab, with its stand-in internet. Without one it says why and returns undefined, or throws in CI. */
export function findLab(): LabEngine | undefined {
  const choice = chosenEngine();
  if (choice === "own") return skip("it needs the lab, and PADDOCK_TEST_ENGINE is own.");
  const problem = labProblem();
  if (problem) return skip(`${problem}. Run "npm run lab:up" as root, or use your own engine: see docs/lab.md.`);
  if (choice === "lab") return describeEngine("engine");
  if (liveDaemon("podman")) return describeEngine("podman");
  return skip('Podman is not running in the lab. Run "node tooling/lab/dist/cli.js podman".');
}

/** As `findLab`, for suites that need only an engine: with `PADDOCK_TEST_ENGINE=own` it is the contributor's. */
export function findEngine(): Engine | undefined {
  if (chosenEngine() !== "own") return findLab();
  const found = describeOwnEngine();
  return typeof found === "string" ? skip(found) : found;
}

/** The lab's Kubernetes cluster. Without one it says why and returns undefined, or throws in CI. */
export function findCluster(): Cluster | undefined {
  if (!labProblem() && isClusterUp()) return describeCluster();
  return skip('the lab has no cluster. Run "npm run lab:up" and "npm run lab:cluster" as root.', "Kubernetes");
}
