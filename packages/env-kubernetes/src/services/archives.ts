import { randomUUID } from "node:crypto";
import { posix } from "node:path";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { onAbort, PaddockError, packOwnedEntries, raceAbort } from "@paddock/core/provider";
import { startExec } from "../api/exec.js";
import type { Container } from "../pod/pod.js";
import type { PodMounts } from "./mounts.js";
import RECEIVE_FILES from "./receive-files.sh";
import SEND_ARCHIVE from "./send-archive.sh";

const RECEIVED_EXIT_CODE = 42;
const STATUS_LENGTH = 3;

function startScript({ pod, name, signal }: Container, script: string, ...args: string[]) {
  return startExec(pod.cluster, { pod: pod.name, container: name, signal }, ["/bin/sh", "-c", script, "sh", ...args]);
}

/** Fills the pod's volume with the copies of the host's files. */
export async function sendCopies(container: Container, copies: PodMounts["copies"]): Promise<void> {
  const receiver = await startScript(container, RECEIVE_FILES);
  try {
    const said = text(receiver.stderr).catch(() => "the connection was lost");
    receiver.stdin.write("\n");
    // If the receiver ends first, the write fails too, and the receiver has the reason.
    const sending = pipeline(packOwnedEntries(copies), receiver.stdin).catch((error: unknown) => {
      if (error instanceof PaddockError || (error as NodeJS.ErrnoException).path) throw error;
    });
    const end = await raceAbort(Promise.race([receiver.ended, sending.then(() => receiver.ended)]), container.signal);
    if (end.kind === "exited" && end.exitCode === RECEIVED_EXIT_CODE) return;
    const message = `The mounted files could not be copied into the pod: ${JSON.stringify((await said).slice(-500))}`;
    throw new PaddockError("open_failed", message, { retryable: end.kind !== "exited" });
  } finally {
    receiver.release();
  }
}

/** A service's container outlives its program, so its `tar` can still read the files. */
export async function* readArchive(
  container: Container,
  path: string,
  signal: AbortSignal,
): AsyncGenerator<Uint8Array> {
  const mark = randomUUID();
  const sender = await startScript(container, SEND_ARCHIVE, posix.dirname(path), posix.basename(path) || ".", mark);
  const stopListening = onAbort(signal, sender.release);
  const endLength = mark.length + STATUS_LENGTH;
  try {
    sender.stderr.resume();
    sender.stdin.write("\n");
    let held = Buffer.alloc(0);
    for await (const bytes of sender.stdout) {
      const all = Buffer.concat([held, bytes]);
      held = all.subarray(-endLength);
      if (all.length > endLength) yield all.subarray(0, -endLength);
      if (held.length < endLength || !held.toString("latin1").startsWith(mark)) continue;
      const status = Number(held.toString("latin1", mark.length));
      if (status === 0) return;
      throw status === 404
        ? new PaddockError("file_not_found", `Cannot download ${path}: there is no such file or folder`)
        : new PaddockError("provider_error", `Cannot download ${path}: the service's tar exited with code ${status}`);
    }
    throw new PaddockError("provider_error", `The download of ${path} was cut off`);
  } finally {
    stopListening();
    sender.release();
  }
}
