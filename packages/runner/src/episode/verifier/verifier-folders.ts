import { createHash } from "node:crypto";
import { readdir } from "node:fs/promises";
import { join, posix } from "node:path";
import { quoteShell } from "@paddock/core";
import { hasLaterSteps } from "../../task/load-steps.js";
import { TaskError } from "../../task-error.js";
import { listMounts, touchesMount } from "../artifacts/mounts.js";
import type { TaskSandbox } from "../sandbox/task-sandbox.js";
import FOLDER_FUNCTIONS from "./folder-functions.sh";
import { type FolderSnapshot, findNewPaths, snapshotFolder } from "./folder-snapshot.js";

const MAX_IMAGE_TESTS_BYTES = 4 * 2 ** 30;
const MAX_SCRIPT_LENGTH = 30_000;
const RESULT_FILES = ["reward.txt", "reward.json", "test-stdout.txt"];
const STEP = "Clearing the verifier's folders";

interface Entry {
  name: string;
  isFolder: boolean;
}

/** What the image has at `/tests`. A link or a workspace there holds the task's own work, and is left alone. */
type ImageTests = { kind: "none" | "shared" } | { kind: "folder"; copyDir: string; digest: string; owner: string };

function pruneCommand(folder: string, kept: readonly Entry[]): string {
  const listOf = (isFolder: boolean): string =>
    quoteShell(`/${kept.flatMap((entry) => (entry.isFolder === isFolder ? entry.name : [])).join("/")}/`);
  return `prune ${quoteShell(folder)} ${listOf(true)} ${listOf(false)}\n`;
}

/** Parents come first, so that no link of the agent's is followed. */
async function* pruneCommands(copyDir: string, folder: string): AsyncGenerator<string> {
  const entries = await readdir(copyDir, { withFileTypes: true });
  yield pruneCommand(
    folder,
    entries.map((entry) => ({ name: entry.name, isFolder: entry.isDirectory() })),
  );
  for (const entry of entries) {
    if (entry.isDirectory()) yield* pruneCommands(join(copyDir, entry.name), `${folder}/${entry.name}`);
  }
}

async function digestTests({ session, dirs, adminUser: user }: TaskSandbox, signal: AbortSignal): Promise<string> {
  const hash = createHash("sha256");
  await session.exec(`cd ${quoteShell(dirs.tests)} && tar -cf - . 2>&1`, {
    ...{ ownTools: true, user, signal, maxOutputBytes: 0 },
    onOutput: ({ bytes }) => hash.update(bytes),
  });
  return hash.digest("hex");
}

async function readImageTests(sandbox: TaskSandbox, scratchDir: string, signal: AbortSignal): Promise<ImageTests> {
  const { tests, workspace } = sandbox.dirs;
  const script = `p=${quoteShell(tests)}; if [ -L "$p" ]; then echo link; elif [ -d "$p" ]; then stat -c %u:%g "$p"; fi`;
  const owner = (await sandbox.runAdminScript("Looking for the image's tests", script, signal)).trim();
  if (owner === "") return { kind: "none" };
  if (owner === "link" || `${workspace}/`.startsWith(`${tests}/`)) return { kind: "shared" };
  const copyDir = join(scratchDir, `image-tests-${sandbox.task.step?.number ?? 0}`);
  await sandbox.session.download(tests, copyDir, { user: sandbox.adminUser, maxBytes: MAX_IMAGE_TESTS_BYTES, signal });
  return { kind: "folder", copyDir, owner, digest: await digestTests(sandbox, signal) };
}

/** The paths in `/tests`, which a step's verifier deletes although the agent did not make them. */
async function listStepsTests(sandbox: TaskSandbox, signal: AbortSignal): Promise<string[]> {
  const { tests, workspace } = sandbox.dirs;
  if (`${workspace}/`.startsWith(`${tests}/`)) {
    throw new TaskError(
      "unsupported",
      `The workspace is in ${tests}, which is emptied at each step. Set another workdir`,
    );
  }
  const script = `p=${quoteShell(tests)}; printf '%s\\0' "$p"/* "$p"/.[!.]* "$p"/..?*`;
  return (await sandbox.runAdminScript("Looking for the image's tests", script, signal)).split("\0");
}

/**
 * Remembers `/tests` and `/logs/verifier` as they were before the agent started, and puts them back. For a step, it
 * empties them instead, as Harbor does, unless they are mounted.
 */
export class VerifierFolders {
  #logs: Entry[] = [];
  #sharedLogs: FolderSnapshot | undefined;

  private constructor(
    private readonly sandbox: TaskSandbox,
    private readonly imageTests: ImageTests,
    private readonly areLogsShared: boolean,
    private readonly emptied: { logs: boolean; testPaths: readonly string[] },
  ) {}

  /** If a side service writes to the logs too, its files cannot be told from the agent's, and all of them stay. */
  static async record(
    sandbox: TaskSandbox,
    areLogsShared: boolean,
    scratchDir: string,
    signal: AbortSignal,
  ): Promise<VerifierFolders> {
    const mounts = sandbox.task.step && (await listMounts(sandbox, signal));
    const isEmptied = (folder: string): boolean => mounts !== undefined && !touchesMount(folder, mounts);
    const emptiesTests = isEmptied(sandbox.dirs.tests);
    const imageTests: ImageTests = emptiesTests ? { kind: "none" } : await readImageTests(sandbox, scratchDir, signal);
    const folders = new VerifierFolders(sandbox, imageTests, areLogsShared, {
      logs: isEmptied(`${sandbox.dirs.logs}/verifier`),
      testPaths: emptiesTests ? await listStepsTests(sandbox, signal) : [],
    });
    await folders.keepLogs(signal);
    return folders;
  }

  /** True if the image, or a mount, has a folder at `/tests`, which `clearTests` puts back as it was. */
  get restoresTests(): boolean {
    return this.imageTests.kind === "folder";
  }

  get #logsDir(): string {
    return posix.join(this.sandbox.dirs.logs, "verifier");
  }

  /** What is in `/logs/verifier` now is the task's own, apart from a reward. */
  async keepLogs(signal: AbortSignal): Promise<void> {
    const { session, adminUser: user } = this.sandbox;
    this.#logs = (await session.list(this.#logsDir, { user, signal }))
      .filter(({ name }) => !RESULT_FILES.includes(name))
      .map(({ name, type }) => ({ name, isFolder: type === "directory" }));
  }

  /** Resolves to the paths that it deleted, and that were not there before the agent. */
  async clearLogs(signal: AbortSignal): Promise<string[]> {
    const [logs, verifier] = [this.sandbox.dirs.logs, this.#logsDir].map(quoteShell);
    const script = `make_folder ${logs}; make_folder ${verifier}; chmod 777 ${verifier}; chmod a+rx ${logs}\n`;
    if (this.areLogsShared) return this.#run(script, signal);
    if (!this.emptied.logs) return this.#run(script + pruneCommand(this.#logsDir, this.#logs), signal);
    const removed = await this.#run(script + pruneCommand(this.#logsDir, []), signal);
    return removed.filter((path) => !this.#logs.some(({ name }) => name === posix.basename(path)));
  }

  /** To be called just before the tests run, so that `clearTestOutput` can tell their files from a service's. */
  async recordSharedLogs(signal: AbortSignal): Promise<void> {
    if (!this.areLogsShared || !hasLaterSteps(this.sandbox.task)) return;
    this.#sharedLogs = await snapshotFolder(this.sandbox, this.#logsDir, signal);
  }

  /** Deletes what the tests wrote to the logs, which the next step's agent must not read. */
  async clearTestOutput(signal: AbortSignal): Promise<void> {
    await this.clearLogs(signal);
    const before = this.#sharedLogs;
    if (!before) return;
    const after = await snapshotFolder(this.sandbox, this.#logsDir, signal, before);
    const results = RESULT_FILES.map((name) => `${this.#logsDir}/${name}`);
    await this.#runAll(
      [...results, ...findNewPaths(before, after)].map((path) => `rm -rf ${quoteShell(path)}\n`),
      signal,
    );
  }

  /** Resolves to the paths that it deleted or restored. */
  async clearTests(signal: AbortSignal): Promise<string[]> {
    const { imageTests, sandbox } = this;
    const { tests, workspace } = sandbox.dirs;
    const folder = quoteShell(tests);
    const last = `rm -rf ${folder}/test.sh; mkdir -p ${quoteShell(workspace)}`;
    if (imageTests.kind !== "folder") {
      const clear =
        imageTests.kind === "none" ? `make_folder ${folder}; ${pruneCommand(tests, [])}chmod 755 ${folder}\n` : "";
      return (await this.#run(clear + last, signal)).filter((path) => !this.emptied.testPaths.includes(path));
    }
    await this.#run(`make_folder ${folder}`, signal);
    const isChanged = (await digestTests(sandbox, signal)) !== imageTests.digest;
    if (isChanged) {
      await this.#runAll(pruneCommands(imageTests.copyDir, tests), signal);
      await sandbox.session.upload(imageTests.copyDir, tests, { user: sandbox.adminUser, signal });
      if (imageTests.owner !== "0:0") await this.#run(`chown -Rh ${quoteShell(imageTests.owner)} ${folder}`, signal);
    }
    await this.#run(last, signal);
    return isChanged ? [tests] : [];
  }

  async #runAll(commands: Iterable<string> | AsyncIterable<string>, signal: AbortSignal): Promise<void> {
    let script = "";
    for await (const command of commands) {
      script += command;
      if (script.length < MAX_SCRIPT_LENGTH) continue;
      await this.#run(script, signal);
      script = "";
    }
    await this.#run(script, signal);
  }

  async #run(script: string, signal: AbortSignal): Promise<string[]> {
    return (await this.sandbox.runAdminScript(STEP, `${FOLDER_FUNCTIONS}\n${script}`, signal)).split("\0").slice(0, -1);
  }
}
