import { lstatSync } from "node:fs";
import { join, posix } from "node:path";
import { isPaddockError, messageOf } from "@paddock/core";
import type { LogFile } from "../output/log-file.js";
import type { Artifact } from "../task/task-schema.js";
import { describeExit } from "./describe-exit.js";
import { runStep } from "./step.js";
import type { TaskSandbox } from "./task-sandbox.js";

/** As in Harbor, a fresh verifier gets this folder whether or not the task names it. */
const ARTIFACTS_DIR = "/logs/artifacts";
const MAX_LOGS_BYTES = 2 ** 30;
const MAX_ARTIFACT_BYTES = 4 * 2 ** 30;

/** An artifact on the host, and the path that it had, as a task would write it. */
export interface SavedArtifact {
  source: string;
  hostPath: string;
}

export interface Collector {
  /** The attempt's folder on the host. */
  dir: string;
  signal: AbortSignal;
  warn(message: string): void;
  stopIfDiskFull(error: unknown): void;
}

/** For work that changes no score. */
export async function orWarn(action: string, collector: Collector, work: () => Promise<unknown>): Promise<void> {
  try {
    await work();
  } catch (error) {
    collector.stopIfDiskFull(error);
    if (!collector.signal.aborted) collector.warn(`${action} failed: ${messageOf(error)}`);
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
function hostPathOf(relativePath: string, dir: string): string {
  let path = dir;
  for (const part of relativePath.split("/")) {
    path = join(path, part);
    if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) throw new Error(`${path} is a link`);
  }
  return path;
}

function hostNameOf({ source, destination }: Omit<Artifact, "service">): string {
  return posix.join("artifacts", destination || source).replace(/\/$/, "");
}

function overlap(left: string, right: string): boolean {
  return `${left}/`.startsWith(`${right}/`) || `${right}/`.startsWith(`${left}/`);
}

async function saveArtifact(
  sandbox: TaskSandbox,
  artifact: Omit<Artifact, "service">,
  { dir, signal }: Pick<Collector, "dir" | "signal">,
): Promise<SavedArtifact> {
  const hostPath = hostPathOf(hostNameOf(artifact), dir);
  const options = { user: sandbox.adminUser, exclude: artifact.exclude, maxBytes: MAX_ARTIFACT_BYTES, signal };
  const path = sandbox.pathOf(artifact.source);
  await sandbox.session.download(path, hostPath, options);
  // Another sandbox may have another workspace. One that a user chose can lie outside the root.
  const fromRoot = posix.relative(sandbox.session.rootDir, path);
  return { source: fromRoot.startsWith("../") ? artifact.source : `/${fromRoot}`, hostPath };
}

export function downloadArtifacts(sandbox: TaskSandbox, collector: Collector): Promise<void> {
  return orWarn("Saving the artifacts", collector, () =>
    runStep("The download", collector.signal, async (signal) => {
      for (const artifact of sandbox.task.config.artifacts) {
        await orWarn(`Saving the artifact ${artifact.source}`, { ...collector, signal }, () =>
          saveArtifact(sandbox, artifact, { dir: collector.dir, signal }),
        );
      }
    }),
  );
}

/** A fresh verifier scores these. One that the agent never made is its own failure, and any other fault is not. */
export function downloadArtifactsToVerify(sandbox: TaskSandbox, collector: Collector): Promise<SavedArtifact[]> {
  const declared = sandbox.task.config.artifacts;
  const isDeclared = declared.some(({ source }) => posix.resolve("/", source) === ARTIFACTS_DIR);
  const artifacts = isDeclared ? declared : [{ source: ARTIFACTS_DIR, exclude: [] }, ...declared];
  return runStep("Saving the artifacts", collector.signal, async (signal) => {
    const saved: SavedArtifact[] = [];
    for (const [index, artifact] of artifacts.entries()) {
      const status = await sandbox.session
        .stat(sandbox.pathOf(artifact.source), { user: sandbox.adminUser, signal })
        .catch((error: unknown) => {
          if (!isPaddockError(error, "file_not_found") && !isPaddockError(error, "not_directory")) throw error;
        });
      if (status?.type === "file" || status?.type === "directory") {
        const copy = await saveArtifact(sandbox, artifact, { dir: collector.dir, signal });
        // Artifacts that merge on the host would each bring the verifier the other's files.
        const merges = artifacts.some(
          (other) => other !== artifact && overlap(hostNameOf(other), hostNameOf(artifact)),
        );
        const apart = { dir: join(collector.dir, "apart", String(index)), signal };
        saved.push(merges ? await saveArtifact(sandbox, artifact, apart) : copy);
      } else {
        const cause = status ? "is not a file or a folder" : "is missing";
        collector.warn(`The artifact ${artifact.source} ${cause}, so the verifier does not get it`);
      }
    }
    return saved;
  });
}

/** Saves the sandbox's logs folder, or one folder in it. */
export function downloadLogs(sandbox: TaskSandbox, folder: string, collector: Collector): Promise<void> {
  const options = { user: sandbox.adminUser, maxBytes: MAX_LOGS_BYTES };
  const hostPath = join(collector.dir, "logs", folder);
  return orWarn("Saving the sandbox's logs folder", collector, () =>
    runStep("The download", collector.signal, (signal) =>
      sandbox.session.download(posix.join(sandbox.dirs.logs, folder), hostPath, { ...options, signal }),
    ),
  );
}
