import { posix } from "node:path";
import { type Command, type CommandOptions, type EnvironmentSession, type ExitStatus, quoteShell } from "@paddock/core";
import type { LogFile } from "../output/log-file.js";
import type { ScriptFolder } from "../task/load-scripts.js";
import type { Task } from "../task/load-task.js";
import { TaskError } from "../task-error.js";
import { describeExit } from "./describe-exit.js";

const MAX_OWN_OUTPUT_BYTES = 1024;

interface ImageFacts {
  /** The `uid:gid` of the session's user. */
  owner: string;
  hasBash: boolean;
  hasTestsDir: boolean;
}

/** A session with a task's folders laid out in it. */
export class TaskSandbox {
  readonly dirs: { workspace: string; tests: string; solution: string; logs: string };
  /** Tells every command where those folders are. */
  readonly variables: Record<string, string>;
  /** The user for the runner's own work: root where there is a choice, and the session's own if that is root. */
  readonly adminUser: number | undefined;
  /** Harbor runs a task's command lines in bash, so they may need it. */
  readonly shell: string;

  private constructor(
    readonly session: EnvironmentSession,
    readonly task: Task,
    private readonly image: ImageFacts,
  ) {
    const { workdir } = task.config.environment;
    this.dirs = {
      workspace: workdir ? this.#underRoot(workdir) : session.workdir,
      tests: this.#underRoot("tests"),
      solution: this.#underRoot("solution"),
      logs: this.#underRoot("logs"),
    };
    this.variables = {
      PADDOCK_TESTS_DIR: this.dirs.tests,
      PADDOCK_SOLUTION_DIR: this.dirs.solution,
      PADDOCK_LOGS_DIR: this.dirs.logs,
    };
    this.adminUser = session.capabilities.users && !image.owner.startsWith("0:") ? 0 : undefined;
    this.shell = image.hasBash ? "bash" : "sh";
  }

  static async prepare(session: EnvironmentSession, task: Task, signal: AbortSignal): Promise<TaskSandbox> {
    const testsDir = quoteShell(posix.join(session.rootDir, "tests"));
    const probe = `echo "$(id -u):$(id -g)"; [ -d ${testsDir} ] && echo tests; command -v bash >/dev/null && echo bash`;
    const { stdout } = await session.exec(probe, { signal, maxOutputBytes: MAX_OWN_OUTPUT_BYTES });
    const [owner = "", ...found] = stdout.split("\n");
    const image = { owner, hasBash: found.includes("bash"), hasTestsDir: found.includes("tests") };
    const sandbox = new TaskSandbox(session, task, image);
    await sandbox.#layOut(signal);
    return sandbox;
  }

  /** The same layout, in a session that was opened from a snapshot of this one. */
  inFork(session: EnvironmentSession): TaskSandbox {
    return new TaskSandbox(session, this.task, this.image);
  }

  /** The user who should own what the task's commands write to, unless that is the runner's own. */
  get foreignOwner(): string | undefined {
    const { user } = this.task.config.agent;
    return user === undefined && this.adminUser === undefined ? undefined : String(user ?? this.image.owner);
  }

  /** Where a path of the task's lies. Without isolation, an absolute one would be the host's own. */
  pathOf(taskPath: string): string {
    return posix.isAbsolute(taskPath) ? this.#underRoot(taskPath) : posix.join(this.dirs.workspace, taskPath);
  }

  /** Runs in the workspace, with both streams going to the log. */
  async runLogged(command: string, log: LogFile, options: CommandOptions): Promise<Omit<ExitStatus, "durationMs">> {
    const { outcome, exitCode } = await this.session.exec(command, {
      ...options,
      cwd: this.dirs.workspace,
      env: { ...this.variables, ...options.env },
      maxOutputBytes: MAX_OWN_OUTPUT_BYTES,
      onOutput: ({ text }) => log.write(text),
    });
    return { outcome, exitCode };
  }

  /** Uploads a folder of scripts for any user to run, and returns the command that runs it. */
  async installScripts(scripts: ScriptFolder, dir: string, signal: AbortSignal): Promise<string> {
    const options = { user: this.adminUser, signal };
    await this.session.upload(scripts.hostDir, dir, options);
    for (const [name, content] of scripts.repaired) await this.session.writeFile(`${dir}/${name}`, content, options);
    const script = `cd ${quoteShell(dir)} && chmod -R a+rX . && for f in ./*.sh; do [ ! -f "$f" ] || chmod a+x "$f"; done`;
    await this.administer(`Making ${dir} executable`, script, signal);
    return `exec ${scripts.hasShebang ? "" : `${this.shell} `}${quoteShell(`${dir}/${scripts.entry}`)} 2>&1`;
  }

  /** Removes what the agent may have put where the verifier looks: a reward, a link, or files among the tests. */
  async clearForVerifier(signal: AbortSignal): Promise<void> {
    const script = `set -e; tests=${quoteShell(this.dirs.tests)} logs=${quoteShell(this.dirs.logs)}
      ${this.image.hasTestsDir ? "" : 'rm -rf "$tests"'}
      for dir in "$tests" "$logs" "$logs/verifier"; do
        if [ -L "$dir" ] || [ ! -d "$dir" ]; then rm -f "$dir"; mkdir "$dir"; fi
      done
      chmod 777 "$logs/verifier"
      rm -rf "$logs/verifier/reward.txt" "$logs/verifier/reward.json" "$tests/test.sh"
      mkdir -p ${quoteShell(this.dirs.workspace)}`;
    await this.administer("Clearing the verifier's folders", script, signal);
  }

  /** Returns the command that runs the tests which the image brought. */
  async adoptImageTests(signal: AbortSignal): Promise<string> {
    const entry = quoteShell(`${this.dirs.tests}/test.sh`);
    const script = `set -e; [ -f ${entry} ] || { echo "the verifier's image has no" ${entry} >&2; exit 1; }
      chmod a+x ${entry}; dir=${quoteShell(`${this.dirs.logs}/verifier`)}
      rm -rf "$dir/reward.txt" "$dir/reward.json"; mkdir -p "$dir"; chmod 777 "$dir"`;
    await this.administer("Finding the tests", script, signal);
    return `exec ${this.shell} -c ${quoteShell(entry)} 2>&1`;
  }

  async #layOut(signal: AbortSignal): Promise<void> {
    const { environmentDir, dockerfile } = this.task;
    const workspace = quoteShell(this.dirs.workspace);
    const owner = this.foreignOwner;
    const script = `set -e; logs=${quoteShell(this.dirs.logs)}
      mkdir -p "$logs/agent" "$logs/verifier" "$logs/artifacts"
      chmod 777 "$logs/agent" "$logs/verifier" "$logs/artifacts"
      if [ ! -d ${workspace} ]; then mkdir -p ${workspace}; ${owner ? `chown ${quoteShell(owner)} ${workspace};` : ""} fi`;
    await this.administer("Making the task's folders", script, signal);
    if (environmentDir && !dockerfile) {
      await this.session.upload(environmentDir, this.dirs.workspace, { user: this.adminUser, signal });
    }
  }

  /** Runs a step of the runner's own, which must succeed. */
  async administer(step: string, script: Command, signal: AbortSignal): Promise<void> {
    const options = { cwd: this.session.rootDir, user: this.adminUser, maxOutputBytes: MAX_OWN_OUTPUT_BYTES, signal };
    const result = await this.session.exec(script, options);
    if (result.exitCode !== 0)
      throw new TaskError("step_failed", `${step} ${describeExit(result)}: ${result.stderr.trim()}`);
  }

  #underRoot(path: string): string {
    return posix.join(this.session.rootDir, posix.resolve("/", path));
  }
}
