import { mkdir, mkdtemp, readdir } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf } from "@paddock/core/internal";
import { findLab } from "@paddock/lab";
import { compareTask } from "./compare.js";
import { inPlugin, readDeliberate } from "./deliberate.js";
import { preparePlugin, scoreInHarbor } from "./harbor/scores.js";
import { readHarborScores, SCORES_FILE_NAME, writeHarborScores } from "./harbor/stored-scores.js";
import { parseOptions, USAGE } from "./options.js";
import { scoreInPaddock } from "./paddock.js";
import { RECORDED_FILE } from "./paths.js";
import { record } from "./record.js";
import { report } from "./report.js";
import type { Agent } from "./score.js";
import { findTasks } from "./tasks.js";

async function makeOutputDir(chosen: string | undefined): Promise<string> {
  if (!chosen) return mkdtemp(join(tmpdir(), "paddock-differential-"));
  await mkdir(chosen, { recursive: true });
  // Both tools would resume, and pass old scores off as new ones.
  if ((await readdir(chosen)).length > 0) throw new Error(`${chosen} is not empty. Choose another --output.`);
  return chosen;
}

async function main(): Promise<number> {
  const options = parseOptions(process.argv.slice(2));
  if (options.help) {
    console.log(USAGE);
    return 0;
  }
  const { tasksDir, concurrency, paddockCli } = options;
  const tasks = findTasks(tasksDir, options.globs);
  const listed = options.deliberateFile ? readDeliberate(options.deliberateFile) : {};
  const deliberate = options.plugin ? inPlugin(listed) : listed;
  const earlier = options.harborResults ? readHarborScores(options.harborResults) : undefined;
  const engine = findLab();
  if (!engine) return 2;
  const outputDir = await makeOutputDir(options.outputDir);
  console.error(`Results and logs go to ${outputDir}`);
  const job = { engine, tasksDir, tasks, outputDir, concurrency };

  const harbor = await scoreInHarbor(job, options.harbor, earlier);
  writeHarborScores(join(outputDir, SCORES_FILE_NAME), harbor);
  if (options.record) record(RECORDED_FILE, harbor, findTasks(tasksDir));

  const score = options.plugin
    ? await preparePlugin(job, options.harbor, paddockCli)
    : (agent: Agent) => scoreInPaddock(job, agent, paddockCli);
  const paddock = { oracle: await score("oracle"), nop: await score("nop") };
  const comparisons = tasks.flatMap(({ name }) => compareTask(name, { harbor: harbor.tasks, paddock, deliberate }));
  console.log(report(comparisons));
  return comparisons.some(({ verdict }) => verdict === "unexpected") ? 1 : 0;
}

process.exitCode = await main().catch((error) => {
  console.error(messageOf(error));
  return 2;
});
