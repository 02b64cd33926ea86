import { randomBytes } from "node:crypto";
import { z } from "zod";
import { deferred, onAbort, raceAbort, settlesWithin, startTimer } from "../async.js";
import type { CreateContext } from "../contract/driver.js";
import type { ProgressEvent } from "../contract/environment.js";
import type { ParamsInput, Provider } from "../contract/provider.js";
import type { EnvironmentSession } from "../contract/session.js";
import { isPaddockError, messageOf, PaddockError, toPaddockError } from "../errors.js";
import { sharedNameSchema } from "../files/share-folder.js";
import { sessionLabels } from "../ownership/labels.js";
import { loadProvider } from "../plugins/load-provider.js";
import { createSessionTags, PROCESS_FUNCTIONS } from "../shell/process-tags.js";
import { parseStrict } from "../spec/parse-strict.js";
import { resourcesInForce } from "../spec/phases.js";
import { checkSpec, explainError, type ResolvedSpec, toSpec } from "../spec/resolve-spec.js";
import { hideInTraces } from "../trace.js";
import { CommandHost } from "./command-host.js";
import { guardAgainstExit } from "./exit-guard.js";
import { Lifecycle } from "./lifecycle.js";
import { NetworkLog } from "./network-log.js";
import { Session } from "./session.js";
import { type SandboxWatcher, Teardown } from "./teardown.js";
import { traceSessionCall } from "./trace-call.js";

/** How long a failed open waits for its clean-up. Past it the open rejects, and the clean-up goes on. */
const CLEAN_UP_GRACE_MS = 10_000;

export interface OpenOptions {
  /** Aborts the open, and has no meaning after it. */
  signal?: AbortSignal;
  /** Pulls, builds and warnings. Without it, warnings go to `process.emitWarning`. */
  onProgress?: (event: ProgressEvent) => void;
  /** Sessions that give the same name here see the same folders of `shareFolder`, also those of other processes. */
  sharedStore?: string;
  /**
   * Set it if some calls will use `user: 0` or another user. Only a provider that has to prepare for that reads it, as
   * Daytona does for an image whose USER is not root.
   */
  needsRoot?: boolean;
}

const openOptionsSchema = z.strictObject({
  signal: z.instanceof(AbortSignal).optional(),
  onProgress: z.instanceof(Function).optional(),
  sharedStore: sharedNameSchema.optional(),
  needsRoot: z.boolean().optional(),
});

export interface OpenRequest extends OpenOptions {
  provider: Provider;
  spec: ResolvedSpec;
}

/** Everything that can be refused before a sandbox exists. */
export async function prepareOpen(
  source: Provider | string,
  params: unknown,
  options: OpenOptions,
): Promise<OpenRequest> {
  parseStrict(openOptionsSchema, options, "The options of open");
  const provider = typeof source === "string" ? await loadProvider(source) : source;
  return { ...options, provider, spec: checkSpec(provider, toSpec(provider, params)) };
}

/** One attempt to open a session, from the choice of its id to the last clean-up of a failure. */
class Opening {
  private readonly id = `paddock-${randomBytes(8).toString("hex")}`;
  private readonly controller = new AbortController();
  private readonly lifecycle: Lifecycle;
  private readonly cleanUps: (() => Promise<void>)[] = [];
  private teardown: Teardown | undefined;

  constructor(
    private readonly request: OpenRequest,
    private readonly watcher: SandboxWatcher | undefined,
  ) {
    this.lifecycle = new Lifecycle(this.id, request.spec.params.lifetime_seconds);
  }

  async open(): Promise<EnvironmentSession> {
    const { provider, spec, signal } = this.request;
    const { controller } = this;
    const limitSeconds = spec.params.setup.build_timeout_seconds;
    const late = `${provider.id} did not open a sandbox within ${limitSeconds} s. Raise setup.build_timeout_seconds`;
    const stopListening = onAbort(signal, (reason) => controller.abort(reason));
    const cancelTimer = startTimer(limitSeconds * 1000, () =>
      controller.abort(new PaddockError("open_failed", late, { retryable: true })),
    );
    hideInTraces(spec.secrets);
    const creating = traceSessionCall(this.id, ["open", provider.id], () => this.create());
    try {
      return await raceAbort(creating, controller.signal);
    } catch (error) {
      const failure = controller.signal.aborted
        ? controller.signal.reason
        : toPaddockError(error, "open_failed", `${provider.id} could not open a sandbox`);
      // So that a driver knows not to keep a sandbox whose open failed.
      controller.abort(failure);
      this.lifecycle.close();
      await settlesWithin(this.cleanUpAfter(creating), CLEAN_UP_GRACE_MS);
      throw explainError(failure, spec);
    } finally {
      cancelTimer();
      stopListening();
    }
  }

  /** Ends the open or its session, whichever there is. */
  abandon(): void {
    this.lifecycle.close();
    this.controller.abort(this.lifecycle.signal.reason);
  }

  private async create(): Promise<Session> {
    const { provider, spec } = this.request;
    const { id, lifecycle } = this;
    const tags = createSessionTags();
    const networkLog = new NetworkLog();
    const droppedHints = [...spec.droppedHints];
    const context: CreateContext = {
      id,
      labels: sessionLabels(id, lifecycle.expiresAtMs, spec.params.keep),
      signal: this.controller.signal,
      resources: resourcesInForce(spec.phases, "setup", provider.capabilities.resizableResources),
      storageIsHint: spec.storageIsHint,
      sharedStore: this.request.sharedStore,
      needsRoot: this.request.needsRoot,
      killProcessesScript: `${PROCESS_FUNCTIONS}\n_pd_kill ${tags.first} ${tags.last}`,
      onFailure: (cleanUp) => void this.cleanUps.unshift(cleanUp),
      dropHint: (hint) => void droppedHints.push(hint),
      reportProgress: (event) => this.report(event),
      reportBlocked: (traffic, count, firstAt) => networkLog.add(traffic, count, firstAt),
      reportLost: (reason, evidence) =>
        void lifecycle.lose(spec.redact(reason), undefined, evidence?.fromInside, evidence?.errorReason),
    };
    context.signal.throwIfAborted();
    const driver = await provider.create(spec, context);
    // Ahead of the teardown, so that a driver does not keep a sandbox that is left under an earlier policy.
    onAbort(lifecycle.signal, (reason) => {
      if (isPaddockError(reason, "phase_failed")) this.controller.abort(reason);
    });
    const teardown = new Teardown(id, driver, lifecycle, this.watcher);
    this.teardown = teardown;
    lifecycle.signal.throwIfAborted();
    const host = new CommandHost({
      providerId: provider.id,
      capabilities: provider.capabilities,
      driver,
      lifecycle,
      tags,
    });
    await host.open(spec.params.env_variables, (message) => this.report({ kind: "warning", message }));
    return new Session({ id, provider, spec, host, teardown, networkLog, droppedHints });
  }

  /** Waits for the create, however late it is, since it may yet make a sandbox. */
  private async cleanUpAfter(creating: Promise<unknown>): Promise<void> {
    await Promise.allSettled([creating]);
    const message = await this.cleanUp();
    if (message) this.report({ kind: "warning", message });
  }

  /** Resolves to a message if something may be left. */
  private async cleanUp(): Promise<string | undefined> {
    const { teardown } = this;
    const faults: unknown[] = [];
    for (const cleanUp of teardown ? [() => teardown.close()] : this.cleanUps) {
      await Promise.resolve()
        .then(cleanUp)
        .catch((fault: unknown) => faults.push(fault));
    }
    if (faults.length === 0) return void this.watcher?.onGone();
    const message = `A failed open may have left ${this.id} behind; run paddock gc: ${faults.map(messageOf).join("; ")}`;
    this.watcher?.onLeaked(
      new PaddockError("close_failed", this.request.spec.redact(message)),
      async () => void (await this.cleanUp()),
    );
    return message;
  }

  private report({ kind, message }: ProgressEvent): void {
    const { onProgress, spec } = this.request;
    const warn = (text: string): void => process.emitWarning(spec.redact(text), "PaddockWarning");
    try {
      if (onProgress) onProgress({ kind, message: spec.redact(message) });
      else if (kind === "warning") warn(message);
    } catch (error) {
      // It would otherwise reach the driver, and fail a pull or a build that other sessions share.
      warn(`onProgress threw: ${messageOf(error)}`);
    }
  }
}

/** The watcher's methods may be called more than once. */
export function openPrepared(request: OpenRequest, watcher?: SandboxWatcher): Promise<EnvironmentSession> {
  if (request.provider.capabilities.endsWithOwner) return new Opening(request, watcher).open();
  const settled = deferred();
  const opening = new Opening(request, {
    onGone: () => {
      settled.resolve();
      watcher?.onGone();
    },
    onLeaked: (error, tryAgain) => {
      settled.resolve();
      watcher?.onLeaked(error, tryAgain);
    },
  });
  guardAgainstExit({ close: () => opening.abandon(), settled: settled.promise });
  return opening.open();
}

/**
 * Opens a sandbox on a provider, or on the installed provider with that id. Throws `invalid_spec` or `unsupported`
 * before anything is created; after any other failure, what was created is destroyed.
 */
export async function openSession<P extends Provider | string>(
  provider: P,
  params: ParamsInput<P> | ResolvedSpec = {} as ParamsInput<P>,
  options: OpenOptions = {},
): Promise<EnvironmentSession> {
  return openPrepared(await prepareOpen(provider, params, options));
}
