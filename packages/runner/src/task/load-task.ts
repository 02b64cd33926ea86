import { existsSync } from "node:fs";
import { join } from "node:path";
import { TaskError } from "../task-error.js";
import { type ComposeFile, loadComposeFile } from "./compose/compose-file.js";
import type { TaskLocation } from "./find-tasks.js";
import { type LineEndings, planLineEndings } from "./line-endings.js";
import { loadInstruction } from "./load-instruction.js";
import type { ScriptFolder } from "./load-scripts.js";
import { foldersOfSteps, loadSteps, type Step } from "./load-steps.js";
import { loadTests } from "./load-tests.js";
import { parseTaskToml, type TaskConfig } from "./parse-task-toml.js";
import { hasWindowsLines, scanTask, type TaskFile, type TaskScan } from "./scan-task.js";
import { digestTask, findEntry, readTaskFile, readTaskText } from "./task-files.js";

const MAX_TOML_MEBIBYTES = 1;
const MAX_COMPOSE_MEBIBYTES = 16;

export interface Task extends TaskLocation {
  config: TaskConfig;
  instruction: string;
  environmentDir: string | undefined;
  dockerfile: string | undefined;
  composeFile: ComposeFile | undefined;
  /** Missing only where the image of a separate verifier holds them. */
  tests: ScriptFolder | undefined;
  /** What that image is built from. */
  testsDockerfile: string | undefined;
  /** The services of a separate verifier that has its own. `hostDir` is the folder that they are built from. */
  testsCompose: { file: ComposeFile; hostDir: string } | undefined;
  solutionDir: string | undefined;
  lineEndings: LineEndings;
  lfsPointers: TaskFile[];
  ignored: TaskScan["ignored"];
  /** A task that has any holds the first one's instruction, and no tests of its own. */
  steps: Task[];
  /** Set in each of those. */
  step?: Step | undefined;
}

/** Harbor reads only `.yaml`, and a `.yml` is usually a task's data. With Harbor's service `main`, it is misnamed. */
async function refuseMisnamedCompose(dir: string): Promise<void> {
  const name = "environment/docker-compose.yml";
  if (!existsSync(join(dir, name)) || existsSync(join(dir, "environment/docker-compose.yaml"))) return;
  if (!/^[ \t]+main:/m.test(String(await readTaskFile(dir, name, MAX_COMPOSE_MEBIBYTES)))) return;
  throw new TaskError("invalid_task", `${join(dir, name)} would be ignored. Rename it to docker-compose.yaml`);
}

/** What decides a task's sandbox. */
export type TaskEnvironment = Pick<Task, "config" | "environmentDir" | "dockerfile" | "composeFile" | "steps">;

export interface LoadedTask {
  task: Task;
  digest: string;
}

export async function loadAndDigest(location: TaskLocation, signal: AbortSignal): Promise<LoadedTask> {
  return { task: await loadTask(location), digest: await digestTask(location.dir, signal) };
}

export async function loadTask({ name, dir }: TaskLocation): Promise<Task> {
  if (!existsSync(join(dir, "task.toml")) && existsSync(join(dir, "task.yaml"))) {
    const message = `${dir} has task.yaml, the layout of Terminal-Bench 1. Convert it with "harbor task migrate"`;
    throw new TaskError("unsupported", message);
  }
  await refuseMisnamedCompose(dir);
  const config = parseTaskToml(await readTaskText(dir, "task.toml", MAX_TOML_MEBIBYTES), join(dir, "task.toml"));
  const { files, ignored } = await scanTask(dir, ["tests", "solution", "environment", ...foldersOfSteps(config)]);
  const toml = (await readTaskFile(dir, "task.toml", MAX_TOML_MEBIBYTES)).toString("latin1");
  const common = {
    name,
    dir,
    config,
    environmentDir: await findEntry(dir, "environment"),
    dockerfile: await findEntry(dir, "environment/Dockerfile"),
    composeFile: await loadComposeFile(dir, "environment"),
    solutionDir: await findEntry(dir, "solution"),
    lineEndings: await planLineEndings(files, toml.includes("\n") ? hasWindowsLines(toml) : undefined),
    lfsPointers: files.filter((file) => file.isLfsPointer),
    ignored,
    steps: [],
  };
  const steps = await loadSteps(common);
  if (steps[0])
    return {
      ...common,
      steps,
      instruction: steps[0].instruction,
      tests: undefined,
      testsDockerfile: undefined,
      testsCompose: undefined,
    };
  if (existsSync(join(dir, "steps")) && !existsSync(join(dir, "instruction.md"))) {
    throw new TaskError(
      "invalid_task",
      `${join(dir, "task.toml")} has no [[steps]]. Add one for each folder in steps/`,
    );
  }
  const instruction = await loadInstruction(dir, "instruction.md");
  const tests = await loadTests(common, [{ folder: "tests", image: config.verifier.environment?.docker_image }]);
  return { ...common, ...tests, instruction };
}
