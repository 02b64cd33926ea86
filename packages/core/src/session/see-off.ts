import { settlesWithin } from "../async.js";
import type { Job } from "../shell/job.js";
import type { CommandHost } from "./command-host.js";

const FIRST_WAIT_MS = 200;
const LONGEST_WAIT_MS = 5000;

/**
 * For a transport that loses output when a process exits. A shell that has given its stdin away cannot be told
 * anything there, so it stops itself. It is resumed to mark the end of its stdout, and killed once that has arrived.
 */
export async function seeOff({ control }: CommandHost, job: Job): Promise<void> {
  const { shell } = job;
  if (await job.free.promise) return;
  try {
    // The shell may not have stopped yet, so the signal is repeated.
    for (let waitMs = FIRST_WAIT_MS; shell.isAlive; waitMs = Math.min(waitMs * 2, LONGEST_WAIT_MS)) {
      await control.signal(shell.pid, "CONT");
      if (!(await settlesWithin(job.drained.promise, waitMs))) continue;
      // The status is on stderr, ahead of the word that the shell is leaving, so it has arrived too.
      if (!shell.isAlive) return;
      shell.end();
      await control.signal(shell.pid, "KILL");
    }
  } catch (error) {
    shell.end(error);
  }
}
