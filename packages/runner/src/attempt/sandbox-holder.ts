import { type EnvironmentSession, messageOf, type ResolvedSpec } from "@paddock/core";
import type { AttemptResult } from "../output/records.js";
import type { RunContext } from "../run-context.js";
import type { AttemptRecorder } from "./attempt-recorder.js";
import { downloadLogs, orWarn } from "./collect.js";
import { runStep } from "./step.js";
import type { TaskSandbox } from "./task-sandbox.js";

const UNREACHABLE_CODES = ["session_lost", "session_expired", "phase_failed"];

export interface SandboxUse {
  /** The log of its pulls and builds. */
  logName: string;
  /** The folder in `/logs` that it answers for, or "" for all of it. */
  logsFolder: string;
  /** Where its facts are recorded. */
  record: Pick<AttemptResult, "usage" | "kept">;
}

/** An attempt's sandbox. It holds one at most, so an attempt never keeps a slot while it waits for another. */
export class SandboxHolder {
  #held: { session: EnvironmentSession; use: SandboxUse; sandbox?: TaskSandbox } | undefined;

  constructor(
    private readonly recorder: AttemptRecorder,
    private readonly run: RunContext,
  ) {}

  get isHolding(): boolean {
    return this.#held !== undefined;
  }

  async open(spec: ResolvedSpec, use: SandboxUse): Promise<EnvironmentSession> {
    const { recorder, run } = this;
    await this.release();
    return recorder.withLog(use.logName, async (log) => {
      const session = await run.pool.open(run.provider, spec, {
        signal: run.signal,
        onProgress(event) {
          try {
            log.write(`${event.message}\n`);
          } catch (error) {
            // A throw from here would land in the provider's stream.
            run.stop(error);
          }
          recorder.report(event);
        },
      });
      this.#held = { session, use };
      use.record.kept = session.kept ?? null;
      return session;
    });
  }

  /** From now on, the sandbox has logs to save. */
  adopt(sandbox: TaskSandbox): TaskSandbox {
    if (this.#held) this.#held.sandbox = sandbox;
    return sandbox;
  }

  /**
   * Saves what the sandbox logged and what was blocked, which explain the most after a fault, and closes it. Resolves
   * to false if it may still exist.
   */
  async release(): Promise<boolean> {
    if (!this.#held) return true;
    const { session, use, sandbox } = this.#held;
    const { recorder } = this;
    const { result, signal } = recorder;
    this.#held = undefined;
    const isReachable = !UNREACHABLE_CODES.includes(result.error?.code ?? "");
    if (sandbox && isReachable) await downloadLogs(sandbox, use.logsFolder, recorder);
    if (session.capabilities.usage && isReachable) {
      await orWarn("Reading the usage", recorder, async () => {
        use.record.usage = await runStep("The call", signal, () => session.usage());
      });
    }
    let isGone = true;
    await session.close().catch((error: unknown) => {
      isGone = false;
      recorder.warn(`The sandbox may still exist; "paddock gc" removes it after this run: ${messageOf(error)}`);
    });
    if (session.capabilities.networkEvents) {
      await orWarn("Reading the blocked traffic", recorder, async () => {
        const { events, droppedCount } = await session.networkEvents();
        const earlier = result.blockedTraffic ?? { events: [], droppedCount: 0 };
        result.blockedTraffic = {
          events: [...earlier.events, ...events],
          droppedCount: earlier.droppedCount + droppedCount,
        };
      });
    }
    return isGone;
  }
}
