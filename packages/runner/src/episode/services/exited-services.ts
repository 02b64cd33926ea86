import { type EnvironmentSession, MAIN_SERVICE } from "@paddock/core";
import type { AttemptRecorder } from "../recorder.js";
import { runStep } from "../sandbox/step.js";

const KILLED = 137;

/** A service that was killed from outside looks like one that the agent broke, so the score stands with a warning. */
export async function warnAboutExitedServices(
  session: EnvironmentSession,
  { signal, warnAboutScore }: AttemptRecorder,
  when: string,
): Promise<void> {
  const names = session.services.filter((name) => name !== MAIN_SERVICE);
  const exitCodes = await runStep("Looking at the services", signal, () =>
    Promise.all(names.map((name) => session.service(name).exitCode())),
  );
  for (const [index, exitCode] of exitCodes.entries()) {
    if (!exitCode) continue;
    const cause = exitCode === KILLED ? ". It was killed, perhaps for lack of memory" : "";
    warnAboutScore("service_exited", `The service ${names[index]} had exited with code ${exitCode} ${when}${cause}`);
  }
}
