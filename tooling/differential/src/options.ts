import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { DELIBERATE_FILE, OWN_TASKS_DIR, PADDOCK_CLI } from "./paths.js";

export const USAGE = `Usage: npm run differential -- [folder of tasks] [flags]

  --task <glob>            Only tasks with such a name. Repeatable
  --output <folder>        A new or empty folder for both tools' results. Default: a temporary one
  --harbor-results <path>  An earlier output folder, or its harbor-scores.json. Harbor runs only new and changed tasks
  --record                 Save Harbor's scores of the package's own tasks, for the tests
  --deliberate <file>      The deliberate differences. Default: the package's own list, for its own tasks
  --plugin                 Compare Harbor on Paddock's plug-in with Harbor on its own Docker environment
  --concurrency <n>        Attempts at a time. Default: 2
  --paddock <file>         The built CLI to run. Default: this checkout's
  --python <program>       The Python, 3.12 or later, with which to install Harbor
  --compose <file>         The docker-compose program, version 2 or later
  --cache-dir <folder>     Where Harbor is installed. Default: ~/.cache/paddock-differential`;

export function parseOptions(args: string[]) {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      task: { type: "string", multiple: true, default: [] },
      output: { type: "string" },
      "harbor-results": { type: "string" },
      record: { type: "boolean", default: false },
      plugin: { type: "boolean", default: false },
      deliberate: { type: "string" },
      concurrency: { type: "string", default: "2" },
      paddock: { type: "string", default: PADDOCK_CLI },
      python: { type: "string" },
      compose: { type: "string" },
      "cache-dir": { type: "string", default: join(homedir(), ".cache", "paddock-differential") },
      help: { type: "boolean", default: false },
    },
  });
  if (positionals.length > 1) throw new Error("Give at most one folder of tasks.");
  if (!/^[1-9]\d*$/.test(values.concurrency)) throw new Error("--concurrency must be a whole number above 0.");
  const tasksDir = resolve(positionals[0] ?? OWN_TASKS_DIR);
  const ownTasks = tasksDir === OWN_TASKS_DIR;
  if (values.record && !ownTasks) throw new Error("--record is only for the package's own tasks.");

  return {
    help: values.help,
    tasksDir,
    globs: values.task,
    outputDir: values.output && resolve(values.output),
    harborResults: values["harbor-results"],
    record: values.record,
    plugin: values.plugin,
    deliberateFile: values.deliberate ?? (ownTasks ? DELIBERATE_FILE : undefined),
    concurrency: Number(values.concurrency),
    paddockCli: resolve(values.paddock),
    harbor: { cacheDir: resolve(values["cache-dir"]), python: values.python, compose: values.compose },
  };
}
