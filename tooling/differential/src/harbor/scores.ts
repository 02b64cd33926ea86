import { isDeepStrictEqual } from "node:util";
import type { Job } from "../job.js";
import { output } from "../programs.js";
import type { Agent, Score } from "../score.js";
import { HARBOR_VERSION } from "./install.js";
import { type HarborOptions, prepareHarbor } from "./run.js";
import type { HarborScores } from "./stored-scores.js";

const SKIPPED: Score = { rewards: null, error: "Harbor did not load the task" };

/** Adds Harbor's scores for the job to the earlier ones. It runs only the tasks that are new or have changed. */
export async function scoreInHarbor(job: Job, options: HarborOptions, earlier?: HarborScores): Promise<HarborScores> {
  const tasks = job.tasks.filter(({ name, digest }) => earlier?.tasks[name]?.digest !== digest);
  if (earlier && tasks.length === 0) return earlier;

  const docker = await output(["docker", "--host", job.engine.dockerHost, "version", "--format={{.Server.Version}}"]);
  const versions = { harbor: HARBOR_VERSION, docker };
  if (earlier && !isDeepStrictEqual(earlier.versions, versions)) {
    const [before, now] = [earlier.versions, versions].map((value) => JSON.stringify(value));
    throw new Error(`The stored scores are from ${before}, and cannot be mixed with new ones from ${now}.`);
  }

  const run = await prepareHarbor({ ...job, tasks }, options);
  const runAgent = (agent: Agent) => {
    console.error(`Harbor, ${agent}: ${tasks.length} of ${job.tasks.length} tasks`);
    return run(agent);
  };
  const [oracle, nop] = [await runAgent("oracle"), await runAgent("nop")];
  const scores = tasks.map(({ name, digest }) => [
    name,
    { digest, oracle: oracle.get(name) ?? SKIPPED, nop: nop.get(name) ?? SKIPPED },
  ]);
  return { versions, tasks: { ...earlier?.tasks, ...Object.fromEntries(scores) } };
}

/** Resolves to a function that gives the scores of Harbor on Paddock's plug-in. */
export async function preparePlugin(job: Job, options: HarborOptions, cli: string) {
  const run = await prepareHarbor(job, options, cli);
  return async (agent: Agent): Promise<Map<string, Score>> => {
    console.error(`Harbor on the plug-in, ${agent}: ${job.tasks.length} tasks`);
    const scores = await run(agent);
    return new Map(job.tasks.map(({ name }) => [name, scores.get(name) ?? SKIPPED]));
  };
}
