import type { AgentStatus, AttemptResult } from "../output/records.js";
import { clip } from "./encode.js";
import { type LogTail, type Row, STAGES, type Verdict } from "./page/data.js";

const MAX_TASK_BYTES = 300;
const MAX_CLUE_BYTES = 200;
const MAX_HOST_BYTES = 64;
const MAX_HOSTS = 5;

/** The one named `reward`, or else the first. */
function mainRewardOf({ rewards }: AttemptResult): number | null {
  return rewards?.reward ?? Object.values(rewards ?? {})[0] ?? null;
}

export function verdictOf(result: AttemptResult): Verdict {
  if (result.status !== "completed") return result.status;
  return (mainRewardOf(result) ?? 0) >= 1 ? "full" : "low";
}

export function describeAgent({ outcome, exitCode }: AgentStatus): string {
  return {
    exited: `exited with code ${exitCode}`,
    timeout: "timed out",
    "out-of-memory": "ran out of memory",
    killed: "was killed",
    failed: "threw an error",
  }[outcome];
}

function explain(result: AttemptResult, logs: readonly LogTail[]): [cause: string, clue: string] {
  const { error, agent } = result;
  const lastLineOf = (name: string): string => {
    const text = logs.find((log) => log.name === name)?.text ?? "";
    return text.slice(text.lastIndexOf("\n") + 1);
  };
  if (error) return [`${error.code} in ${error.phase}`, error.message];
  if (result.status === "cancelled") return ["Cancelled", ""];
  if (verdictOf(result) === "full") return ["", ""];
  if (!agent || agent.exitCode === 0) return ["The tests did not pass", lastLineOf("verifier.log")];
  return [`The agent ${describeAgent(agent)}`, agent.message ?? lastLineOf("agent.log")];
}

export function rowOf(result: AttemptResult, logs: readonly LogTail[]): Row {
  const [cause, clue] = explain(result, logs);
  const startMs = Date.parse(result.startedAt);
  const hosts = new Set(result.blockedTraffic?.events.map(({ host }) => host));
  return {
    task: clip(result.task, MAX_TASK_BYTES),
    attempt: result.attempt,
    verdict: verdictOf(result),
    reward: mainRewardOf(result),
    cause,
    clue: clip(clue.replace(/\s+/g, " ").trim(), MAX_CLUE_BYTES),
    startMs,
    durationMs: result.durationMs,
    stagesMs: STAGES.map((stage) => {
      const timing = result.timings[stage];
      return timing ? [Date.parse(timing.startedAt) - startMs, timing.durationMs] : null;
    }),
    cpuTimeMs: result.usage?.cpuTimeMs ?? null,
    peakMemoryBytes: result.usage?.peakMemoryBytes ?? null,
    blockedHosts: [...hosts].slice(0, MAX_HOSTS).map((host) => clip(host, MAX_HOST_BYTES)),
    differenceCount: result.differences.length,
  };
}
