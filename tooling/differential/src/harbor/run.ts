import { existsSync } from "node:fs";
import { mkdir, readFile, symlink } from "node:fs/promises";
import { join } from "node:path";
import { quoteShell } from "@paddock/core";
import type { Job } from "../job.js";
import { PYTHON_SOURCE_DIR } from "../paths.js";
import { runToLog } from "../programs.js";
import type { Agent, Score } from "../score.js";
import { findCompose } from "./compose.js";
import { installHarbor } from "./install.js";
import { readJob } from "./read-job.js";

export interface HarborOptions {
  cacheDir: string;
  python?: string;
  compose?: string;
}

/** What Harbor prints when every task that it was given is one that it skips. */
const NOTHING_LOADED = /No tasks matched the filter|Either datasets or tasks must be provided/;

/** Harbor matches names with Python's fnmatch. */
const literalGlob = (name: string) => name.replaceAll(/[*?[]/g, "[$&]");

/**
 * Resolves to a function that runs the job with one agent. A task that Harbor skips has no entry in its result. With
 * `pluginCli`, Harbor gets its sandboxes from that Paddock.
 */
export async function prepareHarbor(job: Job, options: HarborOptions, pluginCli?: string) {
  const compose = pluginCli ? undefined : await findCompose(options.compose);
  const harbor = await installHarbor(options.cacheDir, options.python);
  const jobsDir = join(job.outputDir, pluginCli ? "plugin" : "harbor");
  const home = join(jobsDir, "home");
  const dockerConfig = join(home, ".docker");
  await mkdir(join(dockerConfig, "cli-plugins"), { recursive: true });
  if (compose) await symlink(compose, join(dockerConfig, "cli-plugins", "docker-compose"));
  // Harbor hands any host variable to a task that names it, so it gets none of the user's.
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    DOCKER_CONFIG: dockerConfig,
    DOCKER_HOST: job.engine.dockerHost,
    HARBOR_TELEMETRY: "0",
    COLUMNS: "200",
    ...(pluginCli && {
      ...job.engine.env,
      PYTHONPATH: PYTHON_SOURCE_DIR,
      PADDOCK_COMMAND: [process.execPath, pluginCli].map(quoteShell).join(" "),
    }),
  };
  const environment = pluginCli ? "paddock.harbor:PaddockEnvironment" : "docker";

  return async (agent: Agent): Promise<Map<string, Score>> => {
    const log = join(jobsDir, `${agent}.log`);
    const argv = job.engine.lab.onEngineHost([
      ...[harbor, "run", "--path", job.tasksDir, "--agent", agent, "--env", environment, "--yes", "--quiet"],
      ...["--jobs-dir", jobsDir, "--job-name", agent, "--n-concurrent", String(job.concurrency)],
      ...job.tasks.flatMap(({ name }) => ["--include-task-name", literalGlob(name)]),
    ]);
    const code = await runToLog(argv, log, { cwd: home, env });
    const jobDir = join(jobsDir, agent);
    if (code === 0 && existsSync(jobDir)) return readJob(jobDir);
    const exception = (await readFile(log, "utf8"))
      .match(/\b\w+Error: [^│\n]*/g)
      ?.at(-1)
      ?.trim();
    if (exception && NOTHING_LOADED.test(exception)) return new Map();
    throw new Error(`Harbor failed: see ${log}\n${exception ?? ""}`.trim());
  };
}
