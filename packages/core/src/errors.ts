export type PaddockErrorCode =
  /** Params, options or a file that the caller supplied are wrong. */
  | "invalid_spec"
  /** The request is valid, but this provider cannot enforce it. */
  | "unsupported"
  | "provider_not_found"
  /** The provider's package or service cannot be loaded or reached. */
  | "provider_unavailable"
  /** The provider failed in the middle of a call. */
  | "provider_error"
  | "auth"
  | "rate_limited"
  | "image_not_found"
  | "build_failed"
  | "open_failed"
  /** The image's or the task's health check did not pass. */
  | "healthcheck_failed"
  /** A phase change or a policy switch failed. The session runs nothing more. */
  | "phase_failed"
  /** The sandbox may still exist. */
  | "close_failed"
  | "session_closed"
  | "session_lost"
  /** The sandbox reached `lifetime_seconds`. */
  | "session_expired"
  /** The call needs a service that has exited or was stopped. The session goes on. */
  | "service_stopped"
  | "file_not_found"
  | "permission_denied"
  | "is_directory"
  | "not_directory"
  | "too_large"
  /** An archive from the sandbox tried to write outside its destination. */
  | "unsafe_archive"
  /** Any other failure of a file operation, such as a full disk. */
  | "io_error";

/** The keys and list indexes that lead to a param, such as `["mounts", 0, "target"]`. */
export type ParamPath = readonly (string | number)[];

/** Tells apart errors that share a code, where a caller may want to act on the difference. */
export type PaddockErrorReason =
  /** The provider would allow more than the policy does, and `accept_network_gaps` does not accept that. */
  | "network_gap"
  /** The image lacks a program that the call needs. */
  | "missing_program"
  /** The service took the sandbox away, to free or to maintain its machine. */
  | "evicted"
  /** The whole sandbox was killed at its memory limit. */
  | "out_of_memory"
  /** The sandbox was ended for passing its storage limit. */
  | "storage_limit";

/** What an error is about. A field is absent when it does not apply or is not known. Messages may be reworded. */
export interface ErrorDetails {
  /** The param at fault, or the first of several. With `layer`, it is spelled as in that layer. */
  path?: ParamPath;
  /** The name of the layer that set the param, such as a config file or `--env-params`. */
  layer?: string;
  /** The provider's id. */
  provider?: string;
  /** The service that failed to build, to start or to become healthy. */
  service?: string;
  /** What the user can do about it. The message includes this text. */
  hint?: string;
  reason?: PaddockErrorReason;
}

export interface PaddockErrorOptions extends ErrorDetails {
  cause?: unknown;
  /** By default, true for `rate_limited`, `provider_unavailable`, `provider_error` and `session_lost`. */
  retryable?: boolean;
  fromInside?: boolean;
  atCapacity?: boolean;
}

const BRAND = Symbol.for("paddock.error");
const DETAILS = ["path", "layer", "provider", "service", "hint", "reason"] as const;
const RETRYABLE_CODES: readonly PaddockErrorCode[] = [
  "rate_limited",
  "provider_unavailable",
  "provider_error",
  "session_lost",
];

export class PaddockError extends Error {
  override readonly name = "PaddockError";
  readonly code: PaddockErrorCode;
  /** Whether the same work may succeed later, in a fresh session where this one is gone. */
  readonly retryable: boolean;
  /** True when the provider works, and the sandbox's own processes or files caused the failure. */
  readonly fromInside: boolean;
  /** True when the provider has no room for another sandbox until others close. */
  readonly atCapacity: boolean;
  /** The param at fault, or the first of several. With `layer`, it is spelled as in that layer. */
  declare readonly path?: ParamPath;
  /** The name of the layer that set the param, such as a config file or `--env-params`. */
  declare readonly layer?: string;
  /** The provider's id. */
  declare readonly provider?: string;
  /** The service that failed to build, to start or to become healthy. */
  declare readonly service?: string;
  /** What the user can do about it. The message includes this text. */
  declare readonly hint?: string;
  declare readonly reason?: PaddockErrorReason;

  constructor(code: PaddockErrorCode, message: string, options: PaddockErrorOptions = {}) {
    super(message, options.cause === undefined ? undefined : { cause: options.cause });
    this.code = code;
    this.retryable = options.retryable ?? RETRYABLE_CODES.includes(code);
    this.fromInside = options.fromInside ?? false;
    this.atCapacity = options.atCapacity ?? false;
    Object.defineProperty(this, BRAND, { value: true });
    addDetails(this, options);
  }

  /** Makes `instanceof` hold for errors from another installed copy of core. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return typeof value === "object" && value !== null && BRAND in value;
  }
}

export function isPaddockError(value: unknown, code?: PaddockErrorCode): value is PaddockError {
  return value instanceof PaddockError && (code === undefined || value.code === code);
}

/** Fills in the details that a PaddockError lacks. It changes the error in place, so that its identity is kept. */
export function addDetails<T>(error: T, details: ErrorDetails): T {
  if (!isPaddockError(error)) return error;
  for (const key of DETAILS) {
    if (error[key] === undefined && details[key] !== undefined) Reflect.set(error, key, details[key]);
  }
  return error;
}

/** The same error, with `context` before its message. */
export function withContext(error: PaddockError, context: string, details: ErrorDetails = {}): PaddockError {
  return new PaddockError(error.code, `${context}: ${error.message}`, { ...error, ...details, cause: error });
}

/**
 * An error about one param, with the message `<field>: <problem>. <hint>`. `field` is a dotted name or a path. When a
 * provider's `check` or `create` throws it, core adds the provider, and the layer that set the param.
 */
export function paramError(
  code: "invalid_spec" | "unsupported",
  field: string | ParamPath,
  problem: string,
  hint?: string,
  options: PaddockErrorOptions = {},
): PaddockError {
  const path = typeof field === "string" ? field.split(".") : field;
  return new PaddockError(code, `${path.join(".")}: ${problem}${hint ? `. ${hint}` : ""}`, { ...options, path, hint });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Keeps a typed error as it is, and gives any other the code and the context. */
export function toPaddockError(error: unknown, code: PaddockErrorCode, context: string): PaddockError {
  return isPaddockError(error) ? error : new PaddockError(code, `${context}: ${messageOf(error)}`, { cause: error });
}
