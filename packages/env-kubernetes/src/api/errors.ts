import type { IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { isPaddockError, PaddockError, parseRetryAfterMs } from "@paddock/core/provider";

const MAX_MESSAGE_LENGTH = 1000;

/** An answer of the API server that is not a success. It is the `cause` of a PaddockError. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly retryAfterMs: number | undefined,
  ) {
    super(message);
  }
}

export async function readRefusal(response: IncomingMessage): Promise<Refusal> {
  const body = await text(response);
  let message = body.trim() || (response.statusMessage ?? "");
  try {
    message = String(JSON.parse(body).message ?? message);
  } catch {
    // A proxy or the kubelet answers in plain text.
  }
  const retryAfterMs = parseRetryAfterMs(response.headers["retry-after"]);
  return new Refusal(response.statusCode ?? 0, message.slice(0, MAX_MESSAGE_LENGTH), retryAfterMs);
}

export function refusalOf(error: unknown): Refusal | undefined {
  return error instanceof Error && error.cause instanceof Refusal ? error.cause : undefined;
}

/** `action` completes "Kubernetes could not …". */
export function toApiError(cause: unknown, action: string, server: string): PaddockError {
  if (isPaddockError(cause)) return cause;
  const message = `Kubernetes could not ${action}: ${(cause as Error).message || (cause as NodeJS.ErrnoException).code}`;
  if (!(cause instanceof Refusal)) {
    return new PaddockError("provider_unavailable", `${message}. Check that ${server} can be reached`, { cause });
  }
  const { status } = cause;
  if (status === 429) return new PaddockError("rate_limited", message, { cause });
  if (status === 401) return new PaddockError("auth", `${message}. Log in to the cluster again`, { cause });
  // Quotas and admission rules answer 403 too, and only the text tells them from a missing right.
  if (status === 403 && / cannot \w+ resource /.test(cause.message)) {
    return new PaddockError("auth", `${message}. Run "paddock doctor --env kubernetes"`, { cause });
  }
  return new PaddockError("provider_error", message, { cause, retryable: status >= 500 || status === 409 });
}
