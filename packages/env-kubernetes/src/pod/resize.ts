import type { V1Pod } from "@kubernetes/client-node";
import { onAbort, PaddockError, paramError, type Resources, startTimer } from "@paddock/core/provider";
import { refusalOf } from "../api/errors.js";
import type { Params } from "../options.js";
import { MAIN } from "./manifest.js";
import { type Pod, statusOf } from "./pod.js";
import { parseQuantity, requirementsOf } from "./resources.js";

const RESIZE_LIMIT_SECONDS = 120;

function obstacleOf({ status }: V1Pod): { reason?: string; message?: string } | undefined {
  return status?.conditions?.find(({ type, reason }) => type.startsWith("PodResize") && reason);
}

/** Resolves when the node reports the new limits. The server also accepts ones that the node will never apply. */
export async function resize(
  pod: Pod,
  params: Params,
  { cpu, memory_mb }: Resources,
  ending: AbortSignal,
): Promise<void> {
  const resources = requirementsOf(params, { cpu, memory_mb });
  const isApplied = (state: V1Pod): boolean => {
    const status = statusOf(state, MAIN);
    // Until the kubelet has seen the container run, its status shows the limits that it is meant to get.
    if (!status?.state?.running) return false;
    const { limits } = status.resources ?? {};
    return Object.entries(resources.limits ?? {}).every(([name, wanted]) => {
      return Math.abs(parseQuantity(limits?.[name]) - parseQuantity(wanted)) < 1e-6;
    });
  };
  const body = { spec: { containers: [{ name: MAIN, resources }] } };
  await pod.cluster.pods.patch(pod.name, "resize", { action: "resize a pod", body, signal: ending }).catch((error) => {
    if (refusalOf(error)?.status !== 404 || pod.isEnding) throw error;
    throw paramError(
      "unsupported",
      "run_resources",
      "this cluster cannot resize a pod",
      "Use Kubernetes 1.33 or later",
    );
  });

  const limit = new AbortController();
  const stopListening = onAbort(ending, (reason) => limit.abort(reason));
  const failure = (): PaddockError => {
    const why = obstacleOf(pod.state)?.message ?? `it did not answer in ${RESIZE_LIMIT_SECONDS} s`;
    return new PaddockError("provider_error", `The pod's node did not apply the new limits: ${why}`);
  };
  const stopTimer = startTimer(RESIZE_LIMIT_SECONDS * 1000, () => limit.abort(failure()));
  try {
    await pod.until((state) => {
      if (obstacleOf(state)?.reason === "Infeasible") throw failure();
      return isApplied(state);
    }, limit.signal);
  } finally {
    stopListening();
    stopTimer();
  }
}
