import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findLab } from "@paddock/lab";
import { runBenchmark } from "@paddock/runner";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { compareTask, type Scores } from "../src/compare.js";
import { inPlugin, readDeliberate } from "../src/deliberate.js";
import { readHarborScores } from "../src/harbor/stored-scores.js";
import { readPaddockScores } from "../src/paddock.js";
import { DELIBERATE_FILE, OWN_TASKS_DIR, RECORDED_FILE } from "../src/paths.js";
import { describeComparison } from "../src/report.js";
import { AGENTS, type Agent } from "../src/score.js";
import { findTasks } from "../src/tasks.js";

const engine = findLab();
const tasks = findTasks(OWN_TASKS_DIR);
const names = tasks.map(({ name }) => name);
const harbor = readHarborScores(RECORDED_FILE).tasks;
const deliberate = readDeliberate(DELIBERATE_FILE);

it("has Harbor's scores for the tasks as they are now", () => {
  const recorded = Object.entries(harbor).map(([name, { digest }]) => ({ name, digest }));
  expect(recorded, "Record them again: see docs/differential.md").toEqual(tasks);
});

it("lists deliberate differences only for tasks that exist", () => {
  expect(Object.keys(deliberate).filter((name) => !names.includes(name))).toEqual([]);
});

it("lets the plug-in differ only where Harbor's own environment gives no score", () => {
  const overridden = Object.entries(inPlugin(deliberate)).flatMap(([name, entry]) =>
    AGENTS.filter((agent) => agent in entry && harbor[name]?.[agent].rewards !== null).map((agent) => [name, agent]),
  );
  expect(overridden).toEqual([]);
});

describe.skipIf(!engine)("Paddock gives Harbor's score, or the listed one", () => {
  let scratchDir: string;
  let paddock: Scores["paddock"];

  async function run(agent: Agent) {
    const { outputDir } = await runBenchmark({
      benchmark: OWN_TASKS_DIR,
      harness: agent,
      env: "docker",
      projectDir: join(import.meta.dirname, ".."),
      taskConcurrency: 4,
      outputDir: join(scratchDir, agent),
    });
    return readPaddockScores(outputDir);
  }

  beforeAll(async () => {
    Object.assign(process.env, engine?.env);
    scratchDir = await mkdtemp(join(tmpdir(), "paddock-differential-test-"));
    paddock = { oracle: await run("oracle"), nop: await run("nop") };
  }, 20 * 60_000);
  afterAll(() => rm(scratchDir, { recursive: true, force: true }));

  it.each(names)("%s", (name) => {
    const unexpected = compareTask(name, { harbor, paddock, deliberate }).filter((row) => row.verdict === "unexpected");
    expect(unexpected.map(describeComparison).join("\n")).toBe("");
  });
});
