import assert from "node:assert/strict";
import { mkdir, mkdtemp, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createPool, PaddockError, type Provider } from "@paddock/core";
import docker from "@paddock/env-docker";
import hostProcess from "@paddock/env-host-process";
import { runBenchmark } from "@paddock/runner";
import { inTurns, report, timeMs, verdict } from "../measure.js";
import { run } from "../run.js";
import type { Bench } from "./bench.js";

const WORKER = fileURLToPath(new URL("./run-worker.js", import.meta.url));

async function makeTasks(scratchDir: string, count: number): Promise<string> {
  const folder = await mkdtemp(join(scratchDir, "tasks-"));
  for (let index = 0; index < count; index++) {
    const task = join(folder, `task-${index}`);
    for (const part of ["tests", "environment"]) await mkdir(join(task, part), { recursive: true });
    await writeFile(join(task, "task.toml"), "");
    await writeFile(join(task, "instruction.md"), "Do nothing.");
    await writeFile(join(task, "tests", "test.sh"), '#!/bin/sh\necho 1 >"$PADDOCK_LOGS_DIR/verifier/reward.txt"\n');
  }
  return folder;
}

export async function startUp(): Promise<void> {
  const cli = join(createRequire(import.meta.url).resolve("@paddock/cli/package.json"), "..", "dist", "main.js");
  const nodeMs = (...args: string[]): Promise<number> => timeMs(() => run(process.execPath, args));
  const samples = await inTurns(
    { "list env": () => nodeMs(cli, "list", "env"), "node -e 0": () => nodeMs("-e", "0") },
    21,
  );
  report("paddock list env", samples, [{ ours: "list env", theirs: "node -e 0", speedUp: 1 / 3 }]);
}

export async function liveSessions({ image }: Bench): Promise<void> {
  const pool = createPool();
  const openMs = await timeMs(async () => {
    const sessions = await Promise.all(Array.from({ length: 200 }, () => pool.open(docker, { setup: { image } })));
    await Promise.all(
      sessions.map(async (session) =>
        assert.equal((await session.exec(["echo", session.id])).stdout, `${session.id}\n`),
      ),
    );
  }).catch(async (error: unknown) => {
    await pool.close();
    throw error;
  });
  const memoryMb = Math.round(process.memoryUsage.rss() / 2 ** 20);
  const closeMs = await timeMs(() => pool.close());
  console.log(
    `\n### 200 live sessions\n\n- All opened and answered in ${Math.round(openMs / 1000)} s, with ${memoryMb} MiB in the process, and closed in ${Math.round(closeMs / 1000)} s`,
  );
}

export async function longRun({ scratchDir }: Bench): Promise<void> {
  console.log(
    "\n### A long run on host_process, 8 at a time\n\n| Tasks | Seconds | ms a task | Peak memory, MiB |\n|---|---|---|---|",
  );
  for (const count of [1000, 10_000]) {
    const folder = await makeTasks(scratchDir, count);
    const { scored, seconds, peakMb } = JSON.parse(await run(process.execPath, [WORKER, folder, `${folder}-run`]));
    assert.equal(scored, count);
    console.log(
      `| ${count} | ${Math.round(seconds)} | ${((seconds * 1000) / count).toFixed(1)} | ${Math.round(peakMb)} |`,
    );
  }
}

/** Against a stand-in that refuses a create past its limits. One more than the pace fits into any second. */
export async function throttledRun({ scratchDir }: Bench): Promise<void> {
  const [providerLimit, envOpenQps] = [6, 15];
  const createdAtMs: number[] = [];
  let [aliveCount, peakAlive, peakRate] = [0, 0, 0];
  const create: typeof hostProcess.create = async (spec, context) => {
    const nowMs = performance.now();
    createdAtMs.push(nowMs);
    const rate = createdAtMs.filter((atMs) => atMs > nowMs - 1000).length;
    if (aliveCount >= providerLimit || rate > envOpenQps + 1)
      throw new PaddockError("rate_limited", "Too many requests");
    [peakAlive, peakRate] = [Math.max(peakAlive, ++aliveCount), Math.max(peakRate, rate)];
    const driver = await hostProcess.create(spec, context);
    return { ...driver, destroy: () => driver.destroy().then(() => void aliveCount--) };
  };
  const benchmark = await makeTasks(scratchDir, 1000);
  const env = { ...hostProcess, create } as Provider;
  const options = {
    benchmark,
    outputDir: `${benchmark}-run`,
    harness: "nop",
    env,
    taskConcurrency: 1000,
    providerLimit,
    envOpenQps,
  };
  const { scored } = await runBenchmark(options);
  const seen = `${scored} scored in ${createdAtMs.length} creates; at most ${peakAlive} of ${providerLimit} alive, and ${peakRate} opens in a second at a pace of ${envOpenQps}`;
  console.log(
    `\n### 1,000 tasks queued on a throttling stand-in\n\n- ${seen}: ${verdict(scored === 1000 && createdAtMs.length === 1000)}`,
  );
}
