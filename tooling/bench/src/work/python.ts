import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { openSession, quoteShell } from "@paddock/core";
import docker from "@paddock/env-docker";
import { inTurns, quantile, report, type Samples, timeMs } from "../measure.js";
import { run } from "../run.js";
import type { Bench } from "./bench.js";

const EXECS_PER_TURN = 25;
const HARBOR_ROUNDS = 2;
/** Their images stop at once, so none of Harbor's time is its wait of 10 s for a container that ignores SIGTERM. */
const HARBOR_TASKS = ["env-by-phase", "reward-json", "separate-verifier", "user-agent"];

const fromRoot = (path: string): string => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

function startPython(python: string, script: string, args: string[]) {
  const command = [process.execPath, fromRoot("apps/cli/dist/main.js")].map(quoteShell).join(" ");
  const env = { ...process.env, PYTHONPATH: fromRoot("python/src"), PADDOCK_COMMAND: command };
  return spawn(python, [fromRoot(script), ...args], { env, stdio: ["pipe", "pipe", "inherit"] });
}

/** Each sample is the median of a turn's commands, timed in the process that calls them. */
export async function pythonClient({ image, python }: Bench): Promise<void> {
  await using session = await openSession(docker, { setup: { image } });
  const inTypeScript = async (): Promise<number> => {
    const timesMs: number[] = [];
    const echo = async () => assert.equal((await session.exec(["/bin/echo", "hello"])).stdout, "hello\n");
    while (timesMs.length < EXECS_PER_TURN) timesMs.push(await timeMs(echo));
    return quantile(timesMs);
  };
  const child = startPython(python, "tooling/bench/python_client.py", [image, String(EXECS_PER_TURN)]);
  const exit = once(child, "exit");
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const inPython = (form: string) => async (): Promise<number> => {
    child.stdin.write(`${form}\n`);
    const { value, done } = await answers.next();
    assert(!done, "The Python client has exited");
    return Number(value);
  };
  try {
    const contenders = { TypeScript: inTypeScript, asyncio: inPython("asyncio"), blocking: inPython("blocking") };
    const targets = ["asyncio", "blocking"].map((ours) => ({ ours, theirs: "TypeScript", speedUp: 1 / 1.5 }));
    report("One small exec from Python", await inTurns(contenders, 30), targets);
  } finally {
    child.stdin.end();
    await exit;
  }
}

/** Harbor's own record of each trial, from its start to the end of its clean-up. */
async function addTrialTimes(jobsDir: string, label: string, byTask: Map<string, Samples>): Promise<void> {
  for (const path of await readdir(jobsDir, { recursive: true })) {
    if (!/^\w+\/[^/]+__[^/]+\/result\.json$/.test(path)) continue;
    const trial = JSON.parse(await readFile(join(jobsDir, path), "utf8"));
    const durationMs = Date.parse(trial.finished_at) - Date.parse(trial.started_at);
    byTask.get(basename(trial.task_id.path))?.[label]?.push(durationMs);
  }
}

/** The differential test runs the same trials in both environments, one at a time, and fails if a score differs. */
export async function harborPlugin({ scratchDir, python }: Bench): Promise<void> {
  const byTask = new Map<string, Samples>(HARBOR_TASKS.map((task) => [task, { "plug-in": [], "Harbor's Docker": [] }]));
  const tasks = HARBOR_TASKS.flatMap((task) => ["--task", task]);
  for (let round = 0; round <= HARBOR_ROUNDS; round++) {
    const output = join(scratchDir, `plugin-${round}`);
    const flags = ["--plugin", "--concurrency", "1", "--python", python, "--output", output, ...tasks];
    await run(process.execPath, [fromRoot("tooling/differential/dist/cli.js"), ...flags]);
    // The first round fills both build caches.
    if (round === 0) continue;
    await addTrialTimes(join(output, "plugin"), "plug-in", byTask);
    await addTrialTimes(join(output, "harbor"), "Harbor's Docker", byTask);
  }
  for (const [task, samples] of byTask)
    report(`One trial of ${task} in harbor run`, samples, [{ ours: "plug-in", theirs: "Harbor's Docker", speedUp: 3 }]);
}
