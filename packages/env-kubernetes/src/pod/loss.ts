import type { PaddockErrorReason } from "@paddock/core/provider";
import { LAPSED_EXIT_CODE, MAIN, STOPPED_EXIT_CODE } from "./manifest.js";
import type { Pod } from "./pod.js";

const KILLED_EXIT_CODE = 137;
/** The kubelet gives every eviction the same reason. Its message for a pod's own limit differs from a full node's. */
const OWN_STORAGE_LIMIT = /ephemeral local storage usage exceeds|exceeded its local ephemeral storage limit/;

export interface Loss {
  reason: string;
  /** Only with evidence that the sandbox's own processes or files ended it. */
  fromInside: boolean;
  errorReason?: PaddockErrorReason;
}

export interface LossEvidence {
  /** Whether the pod's first process is the image's ENTRYPOINT, which a command can end. */
  hasOwnMain?: boolean;
  /** Whether the heartbeats failed for a reason inside the sandbox. */
  wereHeartbeatsBlocked?: boolean;
}

/** Why a pod is ending. */
export function explainLoss(pod: Pod, evidence: LossEvidence = {}): Loss {
  const { state, isDeleted } = pod;
  const { reason, message = "", conditions = [] } = state.status ?? {};
  if (reason === "Evicted" && OWN_STORAGE_LIMIT.test(message)) {
    return { reason: `Its files passed storage_mb: ${message.trim()}`, fromInside: true, errorReason: "storage_limit" };
  }
  const disruption = conditions.find(({ type, status }) => type === "DisruptionTarget" && status === "True");
  if (reason === "Evicted" || disruption) {
    return {
      reason: `Its pod was evicted: ${disruption?.message ?? message}`,
      fromInside: false,
      errorReason: "evicted",
    };
  }
  if (isDeleted || state.metadata?.deletionTimestamp) return { reason: "Its pod was deleted", fromInside: false };
  if (reason) return { reason: `Its pod ended with ${reason}: ${message}`, fromInside: false };

  const { exitCode, reason: exitReason } = pod.exitOf(MAIN) ?? {};
  // The runtime keeps saying OOMKilled after any earlier memory kill, so the code has to agree.
  if (exitReason === "OOMKilled" && exitCode === KILLED_EXIT_CODE) {
    return { reason: "It ran out of memory", fromInside: true, errorReason: "out_of_memory" };
  }
  if (exitCode === LAPSED_EXIT_CODE) {
    const fromInside = evidence.wereHeartbeatsBlocked === true;
    return { reason: "Its pod stopped after owner_timeout_seconds without a heartbeat", fromInside };
  }
  const isReported = exitCode !== undefined && ["Completed", "Error", "OOMKilled"].includes(exitReason ?? "");
  const fromInside = isReported && (exitCode === STOPPED_EXIT_CODE || evidence.hasOwnMain === true);
  return { reason: isReported ? `Its main process exited with code ${exitCode}` : "Its container is gone", fromInside };
}
