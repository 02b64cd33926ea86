import type { AttemptResult, RunSummary } from "./records.js";

/** Sandboxes choose the names, so their number has to be bounded. */
const MAX_REWARD_NAMES = 1000;

/** Sums up results as they pass, and keeps none of them. */
export class Tally {
  readonly #statuses = { completed: 0, error: 0, cancelled: 0 };
  readonly #errorCodes: RunSummary["errorCodes"] = {};
  readonly #rewards = new Map<string, { sum: number; count: number }>();
  #agentErrors = 0;
  #agentTimeouts = 0;

  add({ status, error, agent, rewards }: AttemptResult): void {
    this.#statuses[status] += 1;
    if (error) this.#errorCodes[error.code] = (this.#errorCodes[error.code] ?? 0) + 1;
    if (agent?.outcome === "timeout") this.#agentTimeouts += 1;
    else if (agent && agent.exitCode !== 0) this.#agentErrors += 1;
    for (const [name, value] of Object.entries(rewards ?? {})) {
      const { sum, count } = this.#rewards.get(name) ?? { sum: 0, count: 0 };
      if (count === 0 && name !== "reward" && this.#rewards.size >= MAX_REWARD_NAMES) continue;
      this.#rewards.set(name, { sum: sum + value, count: count + 1 });
    }
  }

  summarise(run: Pick<RunSummary, "outputDir" | "interrupted" | "attempts">): RunSummary {
    const { completed, error, cancelled } = this.#statuses;
    const means = [...this.#rewards].map(([name, { sum, count }]) => [name, { mean: sum / count, count }]);
    return {
      ...run,
      scored: completed,
      unscored: run.attempts - completed,
      errors: error,
      cancelled,
      notStarted: run.attempts - completed - error - cancelled,
      agentErrors: this.#agentErrors,
      agentTimeouts: this.#agentTimeouts,
      errorCodes: { ...this.#errorCodes },
      rewards: Object.fromEntries(means),
    };
  }
}
