import { lstatSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import { messageOf } from "@paddock/core";
import type { LogFile } from "../output/log-file.js";
import type { Artifact } from "../task/task-schema.js";
import { describeExit } from "./describe-exit.js";
import { runStep } from "./step.js";
import type { TaskSandbox } from "./task-sandbox.js";

const MAX_LOGS_BYTES = 2 ** 30;
const MAX_ARTIFACT_BYTES = 4 * 2 ** 30;

/** Nothing here changes a score, so a failure is a warning. */
export interface Collector {
  /** The attempt's folder on the host. */
  dir: string;
  signal: AbortSignal;
  warn(message: string): void;
}

export async function orWarn(action: string, { signal, warn }: Collector, work: () => Promise<unknown>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!signal.aborted) warn(`${action} failed: ${messageOf(error)}`);
  }
}

export async function runCollectHooks(sandbox: TaskSandbox, log: LogFile, collector: Collector): Promise<void> {
  const { signal, warn } = collector;
  for (const [index, { command, user, timeout_sec }] of sandbox.task.config.verifier.collect.entries()) {
    const options = { shell: sandbox.shell, user, timeoutMs: timeout_sec * 1000, signal };
    const name = `verifier.collect command ${index + 1}`;
    await orWarn(name, collector, async () => {
      const status = await sandbox.runLogged(command, log, options);
      if (status.exitCode !== 0) warn(`${name} ${describeExit(status)}`);
    });
  }
}

/** An earlier artifact may be a link, or hold one, that would lead this one out of the folder. */
function hostPathOf({ source, destination }: Artifact, dir: string): string {
  let path = dir;
  for (const part of posix.join("artifacts", destination || source).split("/")) {
    path = join(path, part);
    if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) throw new Error(`${path} is a link`);
  }
  return path;
}

export async function downloadArtifacts(sandbox: TaskSandbox, collector: Collector): Promise<void> {
  const download = async (artifact: Artifact, signal: AbortSignal): Promise<void> => {
    const hostPath = hostPathOf(artifact, collector.dir);
    const options = { user: sandbox.adminUser, exclude: artifact.exclude, maxBytes: MAX_ARTIFACT_BYTES, signal };
    await mkdir(dirname(hostPath), { recursive: true });
    await sandbox.session.download(sandbox.pathOf(artifact.source), hostPath, options);
  };
  await orWarn("Saving the artifacts", collector, () =>
    runStep("The download", collector.signal, async (signal) => {
      for (const artifact of sandbox.task.config.artifacts) {
        await orWarn(`Saving the artifact ${artifact.source}`, { ...collector, signal }, () =>
          download(artifact, signal),
        );
      }
    }),
  );
}

export function downloadLogs({ session, dirs, adminUser }: TaskSandbox, collector: Collector): Promise<void> {
  return orWarn("Saving the sandbox's logs folder", collector, () =>
    runStep("The download", collector.signal, (signal) =>
      session.download(dirs.logs, join(collector.dir, "logs"), { user: adminUser, maxBytes: MAX_LOGS_BYTES, signal }),
    ),
  );
}
