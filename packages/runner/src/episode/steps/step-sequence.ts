import type { StepResult } from "../../output/records.js";
import type { Step } from "../../task/load-steps.js";
import { TaskError } from "../../task-error.js";
import type { Verdict } from "../episode.js";
import type { AttemptPlan } from "../plan/plan-episode.js";
import { saveLogs } from "../sandbox/save-logs.js";
import { runStep } from "../sandbox/step.js";
import { scoreDamage } from "../score.js";
import type { EpisodeParts, OpenSandbox, ReadySandbox } from "../set-up.js";
import type { DamageCheck } from "../verifier/damage.js";
import { brokeSandbox, combineRewards, isBelow } from "./combine-rewards.js";
import { ObstacleWatch } from "./obstacles.js";
import { explainSetupError, layOutStep, setUpStep } from "./prepare-step.js";
import { skippedStep } from "./step-records.js";

/** Takes an attempt through its task's steps, decides when they end, and gives the attempt their combined reward. */
export class StepSequence {
  /** True once no further step will begin. */
  isOver = false;
  readonly #records: StepResult[];
  readonly #obstacles = new ObstacleWatch();
  #index = -1;

  constructor(
    private readonly plan: AttemptPlan,
    private readonly parts: EpisodeParts,
  ) {
    const { result } = parts.recorder;
    this.#records = plan.steps.map(({ task }) => skippedStep(task.step as Step, result.logDir));
    result.steps = this.#records;
    result.rewardStrategy = plan.task.config.multi_step_reward_strategy;
  }

  /** Prepares the first step. */
  async begin(whole: OpenSandbox): Promise<ReadySandbox> {
    const open = await this.#enterNext(whole);
    await layOutStep(open, this.parts);
    return this.#watch(await setUpStep(open, this.parts));
  }

  /** Resolves to undefined if the next step could not begin, and the attempt has a score nonetheless. */
  async advance(ready: ReadySandbox): Promise<ReadySandbox | undefined> {
    const { recorder } = this.parts;
    await saveLogs(ready.sandbox, ready.plan.verifier ? "agent" : "", recorder);
    const { agentProcesses } = recorder.result;
    const previous = { ...ready, hasLeftProcesses: Boolean(agentProcesses?.count && !agentProcesses.killed) };
    const open = await this.#enterNext(previous);
    let check: Pick<DamageCheck, "explain"> = previous.damage;
    try {
      await layOutStep(open, this.parts, previous);
      check = { explain: (error, signal) => explainSetupError(error, open.plan.task.step as Step, previous, signal) };
      return await this.#watch(await setUpStep(open, this.parts, previous));
    } catch (error) {
      await scoreDamage(error, check, this.parts).then(
        (rewards) => this.score(rewards),
        (unexplained: unknown) => this.#endWithEarlierSteps(unexplained),
      );
      return undefined;
    }
  }

  score(rewards: Record<string, number>): Verdict {
    const record = this.#record;
    const verdict = this.parts.recorder.score(rewards);
    record.belowMinReward = isBelow(rewards, record.minReward);
    if (record.belowMinReward || brokeSandbox(record) || record === this.#records.at(-1)) this.#finish();
    return verdict;
  }

  get #record(): StepResult {
    return this.#records[this.#index] as StepResult;
  }

  async #enterNext({ sandbox, turn }: OpenSandbox): Promise<OpenSandbox> {
    const { recorder } = this.parts;
    const plan = this.plan.steps[++this.#index] as AttemptPlan;
    await recorder.beginStep(this.#record);
    for (const { code, message } of plan.scoreWarnings) recorder.warnAboutScore(code, message);
    return { plan, sandbox: sandbox.inStep(plan.task), turn };
  }

  async #watch(ready: ReadySandbox): Promise<ReadySandbox> {
    const obstacles = this.#obstacles;
    const later = this.plan.steps.slice(this.#index + 1).map(({ task }) => ready.sandbox.inStep(task));
    await runStep("Checking the later steps", this.parts.recorder.signal, (signal) =>
      obstacles.beforeTurn(later, signal),
    );
    return { ...ready, obstacles };
  }

  /** Throws the error, unless it is a failed `setup.sh` and the earlier steps give a score. */
  #endWithEarlierSteps(error: unknown): void {
    const { recorder } = this.parts;
    if (!(error instanceof TaskError && error.code === "step_setup_failed")) throw error;
    recorder.failStep(error);
    if (!this.#finish()) throw error;
    recorder.warn(`As in Harbor, the reward is the mean of the earlier steps alone. ${error.message}`);
  }

  /** Returns whether the attempt has a score. */
  #finish(): boolean {
    const { recorder } = this.parts;
    this.isOver = true;
    const rewards = combineRewards(this.#records, recorder.result.rewardStrategy);
    if (rewards) recorder.scoreSteps(rewards);
    return rewards !== null;
  }
}
