import type { V1ContainerStatus } from "@kubernetes/client-node";
import { PaddockError, settlesWithin } from "@paddock/core/provider";
import { explainLoss } from "./loss.js";
import { type Container, type Pod, statusOf } from "./pod.js";
import type { Waiting } from "./waiting.js";

const START_MARGIN = 1.25;

/** The runtime passes on a registry's refusal only as text. */
function pullError(image: string, reason: string, said: string): PaddockError {
  const message = `The cluster could not pull ${image}: ${said}`;
  if (reason === "InvalidImageName") return new PaddockError("invalid_spec", message);
  if (/toomanyrequests|too many requests|pull QPS exceeded/i.test(said))
    return new PaddockError("rate_limited", message);
  if (/unauthorized|no basic auth|authentication required|authorization failed/i.test(said)) {
    return new PaddockError("auth", `${message}. Check its name, and name a login in image_pull_secrets`);
  }
  const retryable = !/not found|manifest unknown|denied|does not exist|no match for platform|not present/i.test(said);
  return new PaddockError("image_not_found", `${message}. Check its name, and that the nodes reach its registry`, {
    retryable,
  });
}

function throwIfStuck({ image, state }: V1ContainerStatus): void {
  const { reason = "", message = reason } = state?.waiting ?? {};
  if (/^(?:ErrImage|ImagePull|InvalidImageName)/.test(reason)) throw pullError(image, reason, message);
  if (/^(?:CreateContainer|RunContainer|CrashLoop)/.test(reason)) {
    const retryable = reason !== "CreateContainerConfigError";
    throw new PaddockError("open_failed", `A container of ${image} did not start: ${message}`, { retryable });
  }
}

/** Resolves when the container runs or has already exited, and to which of the two. */
export async function waitForContainer(pod: Pod, name: string, waiting: Waiting): Promise<"running" | "exited"> {
  const hasExited = (): boolean => pod.exitOf(name) !== undefined;
  await pod.until((state) => {
    const own = statusOf(state, name);
    const isEndedFromOutside =
      pod.isEnding && (state.metadata?.deletionTimestamp || state.status?.reason || !hasExited());
    if (isEndedFromOutside) {
      const { reason, errorReason } = explainLoss(pod);
      throw new PaddockError("open_failed", `The pod did not start: ${reason}`, {
        retryable: true,
        reason: errorReason,
      });
    }
    if (own?.state?.running || hasExited()) return true;
    for (const status of [...(state.status?.initContainerStatuses ?? []), ...(own ? [own] : [])]) throwIfStuck(status);
    const scheduling = state.status?.conditions?.find(({ type }) => type === "PodScheduled");
    if (scheduling?.status === "False") waiting.forRoom(scheduling.message ?? scheduling.reason ?? "it has no node");
    else if (state.spec?.nodeName) {
      const hint = `"kubectl describe pod" shows the events of such a pod`;
      waiting.forNode(`${state.spec.nodeName} was still pulling its image or preparing it (${hint})`);
    }
    return false;
  }, waiting.signal);
  waiting.forRoom(undefined);
  return hasExited() ? "exited" : "running";
}

/**
 * The kubelet reports a started container only at its next poll, up to a second late, but accepts an exec at once. So
 * this tries one, when earlier pods suggest that it will work. If it fails, the watch says what became of the container.
 */
export async function waitForOnlyContainer(
  { pod, name }: Container,
  waiting: Waiting,
  tryExec: () => Promise<unknown>,
): Promise<"running" | "exited"> {
  const { cluster } = pod;
  const startedAtMs = performance.now();
  const reported = waitForContainer(pod, name, waiting).then((outcome) => {
    cluster.fastestStartMs = Math.min(cluster.fastestStartMs ?? Infinity, performance.now() - startedAtMs);
    return outcome;
  });
  if (!cluster.fastestStartMs || (await settlesWithin(reported, cluster.fastestStartMs * START_MARGIN)))
    return reported;
  // Until its node has reported on the pod, an exec cannot reach it.
  if (!statusOf(pod.state, name)) return reported;
  const tried = tryExec().then(
    () => "running" as const,
    () => reported,
  );
  return Promise.race([reported, tried]);
}
