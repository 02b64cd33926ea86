import { join } from "node:path";
import type { RunSummary } from "@paddock/runner";
import { escapeLine } from "./escape.js";
import { printText } from "./print.js";
import { formatReward } from "./run-progress.js";

const MAX_NAMED_REWARDS = 20;

export function printSummary(summary: RunSummary): void {
  const { attempts, scored, unscored, errorCodes, cancelled, notStarted } = summary;
  const causes = Object.entries({ ...errorCodes, cancelled, "not started": notStarted })
    .filter(([, count]) => count > 0)
    .map(([cause, count]) => `${count} ${cause}`);
  const means = Object.entries(summary.rewards).map(([name, { mean, count }]): [string, string] => [
    `Mean ${escapeLine(name)}`,
    `${formatReward(mean)}${count === attempts ? "" : ` (over ${count} of ${attempts})`}`,
  ]);
  const rows: [string, string][] = [
    ["Scored", `${scored} of ${attempts}`],
    ...means.slice(0, MAX_NAMED_REWARDS),
    ["Unscored", `${unscored}${causes.length > 0 ? ` (${causes.join(", ")})` : ""}`],
    ["Agent errors", String(summary.agentErrors)],
    ["Agent time-outs", String(summary.agentTimeouts)],
    ["Results", join(summary.outputDir, "results.jsonl")],
  ];
  const width = Math.max(...rows.map(([label]) => label.length));
  printText(rows.map(([label, value]) => `${label.padEnd(width)}  ${value}`).join("\n"));
}
