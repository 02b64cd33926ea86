import { randomUUID } from "node:crypto";
import { deferred, PaddockError, raceAbort, withDeadline } from "@paddock/core/provider";
import { type ExecEnd, type ExecProcess, startExec } from "../api/exec.js";
import type { Container } from "../pod/pod.js";

const START_DEADLINE_MS = 60_000;
const MAX_QUOTED_LENGTH = 500;
/** The runtime was reached and the container runs, so its own files or limits are at fault. */
const INSIDE_FAULT = /OCI runtime exec failed(?!.*stopped)/s;

function startFailure(end: ExecEnd, output: string): PaddockError {
  const said = JSON.stringify((end.kind === "failed" ? end.message : output).trim().slice(-MAX_QUOTED_LENGTH));
  const fromInside = end.kind === "exited" || (end.kind === "failed" && INSIDE_FAULT.test(end.message));
  const message = `A shell did not start in the pod: ${end.kind === "unknown" ? "the connection was lost" : said}`;
  return new PaddockError("provider_error", message, { fromInside, retryable: !fromInside });
}

/**
 * Starts a shell in a container, and resolves once it has run `firstCode`. The exec API opens its stream before
 * it knows whether the program can start.
 */
export async function startShell(
  { pod, name, signal }: Container,
  argv: readonly string[],
  firstCode: string,
): Promise<ExecProcess> {
  const shell = await startExec(pod.cluster, { pod: pod.name, container: name, signal }, argv);
  const { stdin, stdout, stderr } = shell;
  const marker = randomUUID();
  const ready = deferred();
  let output = "";
  const collect = (bytes: Buffer): void => {
    output = `${output}${bytes}`.slice(-2 * MAX_QUOTED_LENGTH);
    if (output.includes(`${marker}\n`)) ready.resolve();
  };
  for (const stream of [stdout, stderr]) stream.on("data", collect);
  shell.ended.then((end) => setImmediate(() => ready.reject(startFailure(end, output))));
  stdin.write(`${firstCode}\necho ${marker}\n`);
  try {
    const late = (): Error => new PaddockError("provider_error", "A shell in the pod did not answer within 60 s");
    await raceAbort(withDeadline(ready.promise, START_DEADLINE_MS, late), signal);
    return shell;
  } catch (error) {
    shell.release();
    throw error;
  } finally {
    // The shell prints nothing more until it is sent more.
    for (const stream of [stdout, stderr]) stream.off("data", collect);
  }
}
