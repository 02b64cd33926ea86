import type { AgentStatus, AttemptResult, RunEvent } from "@paddock/runner";
import { escapeLine } from "./escape.js";
import { printNote } from "./print.js";
import { describeBlocked, describeKept } from "./sandbox-notes.js";

const MAX_REMEMBERED_MESSAGES = 1000;
const MAX_NAMED_REWARDS = 5;
/** A build prints thousands of lines. `open.log` has them all. */
const BUILD_NOTE_INTERVAL_MS = 2000;

export function formatReward(value: number): string {
  return String(Number(value.toPrecision(4)));
}

function describeAgent(agent: AgentStatus | null): string | undefined {
  if (!agent || agent.exitCode === 0) return undefined;
  if (agent.outcome === "exited") return `agent exited with code ${agent.exitCode}`;
  return `agent ${agent.outcome}${agent.message ? `: ${agent.message}` : ""}`;
}

function describeEnd({ status, rewards, error }: AttemptResult): string {
  if (error) return `${error.code} in ${error.phase}`;
  if (!rewards) return status;
  const named = Object.entries(rewards).map(([name, value]) => `${escapeLine(name)} ${formatReward(value)}`);
  return named.slice(0, MAX_NAMED_REWARDS).join(", ") + (named.length > MAX_NAMED_REWARDS ? ", …" : "");
}

/** Plain lines on stderr. A message that many tasks share, such as an engine that is down, is spelt out once. */
export function createProgressPrinter(): (event: RunEvent) => void {
  const seenMessages = new Set<string>();
  const isNew = (message: string): boolean => {
    if (seenMessages.has(message)) return false;
    if (seenMessages.size < MAX_REMEMBERED_MESSAGES) seenMessages.add(message);
    return true;
  };
  let total = 0;
  let finished = 0;
  let lastBuildNoteMs = Number.NEGATIVE_INFINITY;

  const printResult = (result: AttemptResult): void => {
    const { task, error, agent, blockedTraffic, durationMs, kept } = result;
    const count = `[${String(++finished).padStart(String(total).length)}/${total}]`;
    const facts = [describeEnd(result), describeAgent(agent), describeBlocked(blockedTraffic)].filter(Boolean);
    const cause = error && (isNew(error.message) ? `\n${error.message}` : ", as above");
    printNote(`${count} ${escapeLine(task)} (${(durationMs / 1000).toFixed(1)} s): ${facts.join("; ")}${cause ?? ""}`);
    if (kept) printNote(`${escapeLine(task)}: ${describeKept(kept)}`);
  };

  return (event) => {
    if (event.type === "run-started") {
      total = event.attempts;
      printNote(`Running ${total} task${total === 1 ? "" : "s"}`);
    } else if (event.type === "attempt-finished") printResult(event.result);
    else if (event.type === "warning") printNote(`warning: ${event.message}`);
    else if (event.type === "progress" && event.kind === "warning") {
      if (isNew(event.message)) printNote(`warning: ${escapeLine(event.task)}: ${event.message}`);
    } else if (event.type === "progress" && performance.now() - lastBuildNoteMs >= BUILD_NOTE_INTERVAL_MS) {
      lastBuildNoteMs = performance.now();
      printNote(`${escapeLine(event.task)}: ${event.kind}: ${event.message}`);
    }
  };
}
