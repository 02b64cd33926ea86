import { MAIN_SERVICE, type ResolvedSpec } from "@paddock/core";
import { policyCovers } from "@paddock/core/internal";
import type { ScoreWarning } from "../../output/records.js";
import { listNames } from "../../task/select-tasks.js";
import type { TaskSandbox } from "../sandbox/task-sandbox.js";
import { type Diagnostics, isDiskFull } from "./diagnostics.js";

export interface TestRun {
  sandbox: TaskSandbox;
  spec: ResolvedSpec;
  before: Diagnostics;
  after: Diagnostics;
}

async function describeBlockedNetwork({ sandbox, spec, before, after }: TestRun): Promise<string | undefined> {
  const { session, task } = sandbox;
  const used = spec.phases.verify.network;
  const wanted = task.config.network.verify ?? task.config.network.setup;
  if (policyCovers(used, wanted)) return undefined;
  const cause = `your network policy (${used.network_mode}), where the task has ${wanted.network_mode}. Widen verifier_network_policy`;
  if (!session.capabilities.networkEvents) return `The verifier may have been denied the network by ${cause}`;
  const { events } = await session.networkEvents();
  const hostsByService = new Map<string, Set<string>>();
  if (after.unroutable > before.unroutable) hostsByService.set(MAIN_SERVICE, new Set());
  for (const { service = MAIN_SERVICE, host } of events.filter(({ phase }) => phase === "verify")) {
    hostsByService.set(service, (hostsByService.get(service) ?? new Set<string>()).add(host));
  }
  const clauses = [...hostsByService].map(([service, hosts]) => {
    const who = service === MAIN_SERVICE ? "verifier" : `service ${service}`;
    return `${who} was denied the network${hosts.size > 0 ? ` (${listNames([...hosts])})` : ""}`;
  });
  return clauses.length > 0 ? `The ${clauses.join(", and the ")} by ${cause}` : undefined;
}

/** Finds events during the tests that could have made a correct answer fail. */
export async function findScoreWarnings(run: TestRun): Promise<ScoreWarning[]> {
  const { before, after, spec } = run;
  const limit = spec.phases.verify.resources.memory_mb;
  const messages: [ScoreWarning["code"], string | false | undefined][] = [
    [
      "verifier_out_of_memory",
      after.memoryKills > before.memoryKills &&
        `The verifier ran out of memory${limit ? ` at the limit of ${limit} MiB` : ""}: the kernel killed a process while the tests ran`,
    ],
    [
      "verifier_process_limit",
      after.refusedForks > before.refusedForks &&
        "The verifier reached the limit on processes and threads. Raise pids_limit",
    ],
    ["disk_full", isDiskFull(after) && "The sandbox's disk was full when the tests ended"],
    ["verifier_network_blocked", await describeBlockedNetwork(run)],
  ];
  return messages.flatMap(([code, message]) => (message ? { code, message } : []));
}
