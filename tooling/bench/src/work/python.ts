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
const HARBOR_TASKS = ["agent-exit-code", "compose-main-only", "env-by-phase", "separate-verifier"];
const FIRST_TRIAL = "The first trial of a job, which also starts the network gateway";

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

/** Harbor's own record of each trial of a job, from its start to the end of its clean-up. The earliest comes first. */
async function readTrials(jobDir: string): Promise<{ task: string; startedAtMs: number; durationMs: number }[]> {
  const folders = (await readdir(jobDir)).filter((name) => name.includes("__"));
  const trials = folders.map(async (name) => {
    const trial = JSON.parse(await readFile(join(jobDir, name, "result.json"), "utf8"));
    const startedAtMs = Date.parse(trial.started_at);
    return { task: basename(trial.task_id.path), startedAtMs, durationMs: Date.parse(trial.finished_at) - startedAtMs };
  });
  return (await Promise.all(trials)).toSorted((left, right) => left.startedAtMs - right.startedAtMs);
}

/** The differential test runs the same trials in both environments, one at a time, and fails if a score differs. */
export async function harborPlugin({ scratchDir, python }: Bench): Promise<void> {
  const byTitle = new Map<string, Samples>();
  const tasks = HARBOR_TASKS.flatMap((task) => ["--task", task]);
  for (let round = 1; round <= HARBOR_ROUNDS; round++) {
    const output = join(scratchDir, `plugin-${round}`);
    const flags = ["--plugin", "--concurrency", "1", "--python", python, "--output", output, ...tasks];
    await run(process.execPath, [fromRoot("tooling/differential/dist/cli.js"), ...flags]);
    for (const [folder, label] of Object.entries({ plugin: "plug-in", harbor: "Harbor's Docker" })) {
      for (const agent of ["oracle", "nop"]) {
        for (const [index, { task, durationMs }] of (await readTrials(join(output, folder, agent))).entries()) {
          const title = index === 0 ? FIRST_TRIAL : `One trial of ${task} in harbor run`;
          const samples = byTitle.get(title) ?? {};
          byTitle.set(title, { ...samples, [label]: [...(samples[label] ?? []), durationMs] });
        }
      }
    }
  }
  const target = { ours: "plug-in", theirs: "Harbor's Docker", speedUp: 3 };
  for (const [title, samples] of byTitle) report(title, samples, title === FIRST_TRIAL ? [] : [target]);
}
