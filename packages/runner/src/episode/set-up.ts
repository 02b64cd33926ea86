import type { EnvironmentSession } from "@paddock/core";
import type { SharedSetup } from "../run/shared-setup.js";
import type { RunContext } from "../run-context.js";
import { TaskError } from "../task-error.js";
import { withTimeLimit } from "../time-limit.js";
import { AgentTurn } from "./agent/agent-turn.js";
import type { AttemptPlan } from "./plan/plan-episode.js";
import type { AttemptRecorder } from "./recorder.js";
import { enterPhase } from "./sandbox/enter-phase.js";
import { waitUntilHealthy } from "./sandbox/healthcheck.js";
import { prepareSandbox } from "./sandbox/prepare-sandbox.js";
import type { SandboxHolder } from "./sandbox/sandbox-holder.js";
import { runStep } from "./sandbox/step.js";
import type { TaskSandbox } from "./sandbox/task-sandbox.js";
import { isSharedWithService } from "./services/shared-folder.js";
import type { ObstacleWatch } from "./steps/obstacles.js";
import { DamageCheck } from "./verifier/damage.js";
import { VerifierFolders } from "./verifier/verifier-folders.js";

export interface EpisodeParts {
  holder: SandboxHolder;
  /** For a fresh verifier that runs while the agent's sandbox waits for the next step. */
  secondHolder: SandboxHolder;
  recorder: AttemptRecorder;
  run: RunContext;
  /** Set if the attempts at this task may share one setup through a snapshot. */
  sharedSetup: SharedSetup | undefined;
  isLastTry: boolean;
}

/** A sandbox in which the agent can start. */
export interface ReadySandbox {
  plan: AttemptPlan;
  sandbox: TaskSandbox;
  turn: AgentTurn;
  damage: DamageCheck;
  /** Undefined where the verifier has a sandbox of its own. */
  folders: VerifierFolders | undefined;
  /** Set in a task with steps. */
  obstacles?: ObstacleWatch;
}

export type OpenSandbox = Pick<ReadySandbox, "plan" | "sandbox" | "turn">;

function setUpHarness({ plan, sandbox, turn }: OpenSandbox, { recorder, run }: EpisodeParts): Promise<void> {
  const { healthcheck } = plan.task.config.environment;
  const { setup } = plan.agent;
  const seconds = run.harness.setupTimeoutSeconds;
  return recorder.withLog("setup", async (log) => {
    if (healthcheck) await waitUntilHealthy(sandbox, healthcheck, log, recorder.signal);
    if (!setup) return;
    const onTimeout = (): Error =>
      new TaskError(
        "harness_setup_failed",
        `The harness's setup exceeded its time-out of ${seconds} s. ${log.excerpt()}`,
      );
    await withTimeLimit(recorder.signal, { seconds, onTimeout }, (signal) =>
      turn.duringSetup(signal, () => setup({ sandbox, session: turn.session, log, signal })),
    );
  });
}

/**
 * Opens the sandbox and sets the harness up. `onTurn` gets the turn as soon as it exists, so that the caller can end
 * it after a failure.
 */
export async function setUp(
  plan: AttemptPlan,
  parts: EpisodeParts,
  { onTurn, beforeOpen }: { onTurn(turn: AgentTurn): void; beforeOpen(): Promise<void> },
): Promise<OpenSandbox> {
  const { holder, recorder, sharedSetup, isLastTry } = parts;
  const use = {
    logName: "open",
    logsFolder: plan.verifier ? "agent" : "",
    record: recorder.result,
    sharedStore: parts.run.harness.sharedStore,
  };
  const open = (spec: AttemptPlan["spec"]): Promise<EnvironmentSession> =>
    beforeOpen().then(() => holder.open(spec, use, isLastTry));
  recorder.startStage("open");
  const forked = await sharedSetup?.fork(plan, open, recorder);
  const session = forked?.session ?? (await open(plan.spec));

  recorder.startStage("setup");
  const sandbox = holder.adopt(await prepareSandbox(session, plan, recorder, { role: "agent", forked }));
  const turn = new AgentTurn(sandbox, recorder);
  onTurn(turn);
  if (!forked) {
    await setUpHarness({ plan, sandbox, turn }, parts);
    await sharedSetup?.offer(sandbox, plan, recorder);
  }
  return { plan, sandbox, turn };
}

/** Records the sandbox's state before the agent starts on the task or on a step, and applies the run policy. */
export async function makeReady(
  { plan, sandbox, turn }: OpenSandbox,
  { recorder }: EpisodeParts,
  earlier?: DamageCheck,
): Promise<ReadySandbox> {
  const baseline = await runStep("Recording the sandbox's state", recorder.signal, async (signal) => {
    const { user } = plan.task.config.agent;
    // A user that the image lacks is the task's fault, and must not be scored as the agent's failure.
    if (user !== undefined) await sandbox.exec(":", { user, signal });
    const areLogsShared = isSharedWithService(`${sandbox.dirs.logs}/verifier`, plan.spec);
    const folders = plan.verifier
      ? undefined
      : await VerifierFolders.record(sandbox, areLogsShared, recorder.scratchDir, signal);
    const runsTests = !plan.verifier;
    const damage = await (earlier?.forStep(sandbox, runsTests, signal) ??
      DamageCheck.record(sandbox, runsTests, signal));
    return { folders, damage };
  });
  await enterPhase(sandbox, "run", plan.spec);
  return { plan, sandbox, turn, ...baseline };
}
