import type { V1Pod } from "@kubernetes/client-node";
import { isPaddockError, PaddockError } from "@paddock/core/provider";
import { refusalOf } from "../api/errors.js";
import type { Pod } from "./pod.js";
import { parseQuantity } from "./resources.js";
import type { Waiting } from "./waiting.js";

/** A quota explains itself only in text, as in `requested: pods=1, used: pods=2, limited: pods=2`. */
function canNeverFit(message: string): boolean {
  const amountsAfter = (word: string): Map<string, number> => {
    const pairs = new RegExp(`${word}: (\\S+?),?(?: |$)`).exec(message)?.[1]?.split(",") ?? [];
    return new Map(pairs.map((pair) => pair.split("=")).map(([name = "", amount]) => [name, parseQuantity(amount)]));
  };
  const limits = amountsAfter("limited");
  return [...amountsAfter("requested")].some(([name, amount]) => amount > (limits.get(name) ?? amount));
}

/** Returns the reason if the pod may be accepted later, and throws otherwise. */
function reasonToWait(error: unknown): string {
  const refusal = refusalOf(error);
  if (!refusal || !isPaddockError(error, "provider_error") || error.retryable) throw error;
  const said = refusal.message.replace(/^pods ".*?" is forbidden: /, "");
  const isFull = said.includes("exceeded quota");
  if (isFull && !canNeverFit(said)) return said;
  // Both last only for a moment after a quota or a namespace is created.
  if (/status unknown for quota|serviceaccount "default" not found/.test(said)) return said;
  const refused = (code: "invalid_spec" | "unsupported", hint: string): PaddockError =>
    new PaddockError(code, `The cluster refuses the pod: ${said}. ${hint}`, { cause: refusal, hint });
  if (isFull) throw refused("unsupported", "Lower resources, or raise the quota");
  if (said.includes("must specify")) throw refused("invalid_spec", "Set that limit in resources");
  if (said.includes("NET_ADMIN"))
    throw refused("unsupported", "A network policy and side services need a namespace that allows NET_ADMIN");
  throw refused(refusal.status === 403 ? "unsupported" : "invalid_spec", "Change the params, or use another namespace");
}

/** Creates the pod, as soon as the namespace's quota has room for it. */
export async function submit(pod: Pod, makeManifest: () => V1Pod, waiting: Waiting): Promise<void> {
  const { pods, quota } = pod.cluster;
  const tryToCreate = async (): Promise<boolean> => {
    try {
      await pods.create(makeManifest(), waiting.signal);
      pod.isCreated = true;
    } catch (error) {
      // If the answer to an earlier try was lost, the pod may itself be what fills the quota.
      if (pod.state.metadata) pod.isCreated = true;
      else waiting.forRoom(reasonToWait(error));
    }
    return pod.isCreated;
  };
  if (!(await tryToCreate())) await quota.wait(tryToCreate, waiting.signal);
  waiting.forRoom(undefined);
}
