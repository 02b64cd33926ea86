import type { CreateSandboxBaseParams, Sandbox } from "@daytonaio/sdk";
import {
  type CreateContext,
  destroyLateCreate,
  isPaddockError,
  LABELS,
  messageOf,
  PaddockError,
  raceAbort,
  settlesWithin,
} from "@paddock/core/provider";
import type { Client } from "./client.js";
import { isUnanswered, statusOf } from "./errors.js";
import { policyRefused, settingsOf } from "./network.js";
import type { DaytonaSpec } from "./options.js";
import { poll } from "./poll.js";
import { findSandbox, removeSandbox } from "./removal.js";
import type { Source } from "./source.js";

/** How long a create whose answer was lost is expected to land all the same. */
const LATE_CREATE_WATCH_MS = 20_000;
const LOOK_INTERVAL_MS = 500;
const DEAD_STATES = ["error", "build_failed", "destroying", "stopped", "archived"];
const MISSING_IMAGE = /manifest unknown|pull access denied|repository does not exist|not found|no such (?:image|host)/i;

function requestOf({ params, phases }: DaytonaSpec, context: CreateContext): CreateSandboxBaseParams {
  const { networkBlockAll, networkAllowList, domainAllowList } = settingsOf(phases.setup.network);
  const mustGoAtStop = params.ephemeral || Boolean(context.resources.gpu);
  const outlivesStop = !mustGoAtStop && (params.keep || params.auto_archive_interval !== undefined);
  return {
    name: params.name || context.id,
    user: params.os_user || undefined,
    language: params.language,
    // A snapshot would store these and hand them to its forks, so by default each process gets them instead.
    envVars: params.require_startup_env ? params.env_variables : {},
    labels: { ...params.labels, ...context.labels },
    volumes: params.volumes.map(({ volume_id, mount_path, subpath }) => ({
      volumeId: volume_id,
      mountPath: mount_path,
      subpath,
    })),
    ttlMinutes: Math.ceil(params.lifetime_seconds / 60),
    autoStopInterval: params.auto_stop_interval,
    autoArchiveInterval: params.auto_archive_interval,
    autoDeleteInterval: params.auto_delete_interval ?? (outlivesStop ? -1 : 0),
    networkBlockAll: networkBlockAll || undefined,
    networkAllowList: networkAllowList || undefined,
    domainAllowList: domainAllowList || undefined,
  };
}

/** Daytona gives these refusals no code of their own, so its words tell them apart. */
function explainRefusal(error: unknown, { params, phases }: DaytonaSpec): unknown {
  const status = statusOf(error);
  const said = messageOf(error);
  const options = { cause: error };
  if (status === 409) return new PaddockError("open_failed", `${said}. Choose another name, or none`, options);
  if (status !== 400 && status !== 403 && status !== 404) return error;
  const reason = isPaddockError(error) ? messageOf(error.cause) : said;
  if (phases.setup.network.network_mode !== "public" && /network|domain|allow ?list/i.test(reason)) {
    return policyRefused(said, error);
  }
  if (params.setup.snapshot && /snapshot.*not found/i.test(reason)) {
    return new PaddockError("image_not_found", `setup.snapshot: ${said}`, options);
  }
  if (status === 403) return error;
  // A quota frees up as other sandboxes close.
  return new PaddockError("open_failed", said, { ...options, retryable: /limit exceeded|quota/i.test(reason) });
}

function startFailure(sandbox: Sandbox | undefined, { params }: DaytonaSpec): PaddockError {
  const reason = sandbox?.errorReason || `the sandbox is ${sandbox?.state ?? "gone"}`;
  if (sandbox?.state !== "build_failed") {
    return new PaddockError("open_failed", `Daytona could not start the sandbox: ${reason}`, { retryable: true });
  }
  const { image, dockerfile } = params.setup;
  const code = image && MISSING_IMAGE.test(reason) ? "image_not_found" : "build_failed";
  return new PaddockError(code, `Daytona could not build ${image ?? dockerfile}: ${reason}`);
}

/**
 * Resolves to a started sandbox. The SDK's `create` sends the request, then polls, takes no signal and never deletes,
 * so after any failure the sandbox is looked up by its name: to go on with it, or to remove it.
 */
export async function provision(
  client: Client,
  spec: DaytonaSpec,
  context: CreateContext,
  source: Source,
): Promise<Sandbox> {
  const { signal } = context;
  const request = requestOf(spec, context);
  const { dockerfile, build_timeout_seconds: timeoutSeconds } = spec.params.setup;
  const findOwn = async (): Promise<Sandbox | undefined> => {
    const found = await findSandbox(client, request.name ?? context.id);
    return found?.labels[LABELS.session] === context.id ? found : undefined;
  };
  const reportLog = (text: string): void => {
    for (const message of text.split(/\r?\n/).filter(Boolean)) context.reportProgress({ kind: "build", message });
  };
  let mayExist = false;
  let mayLandLate = false;
  const create = async (): Promise<Sandbox> => {
    const earlier = mayExist && (await findOwn());
    if (earlier) return earlier;
    mayExist = true;
    // Longer than the open, since a request that is cut short leaves no word of what became of it.
    const options = { timeout: timeoutSeconds + 120, ...(dockerfile && { onSnapshotCreateLogs: reportLog }) };
    const sent = { ...request, ...source, labels: { ...request.labels } };
    try {
      return await client.sdk.create(sent, options);
    } catch (error) {
      mayLandLate ||= isUnanswered(error) && !/ECONNREFUSED|ENOTFOUND|EAI_AGAIN/.test(messageOf(error));
      const found = statusOf(error) === 401 || isUnanswered(error) ? undefined : await findOwn();
      if (found) return found;
      mayExist = mayLandLate || statusOf(error) !== 401;
      throw error;
    }
  };

  const creating = client.call("create a sandbox", create, { signal });
  context.onFailure(async () => {
    let found: Sandbox | undefined;
    let isSettled = false;
    // Removing the sandbox is also what ends the SDK's wait for a long build.
    while (!found && !isSettled) {
      isSettled = await settlesWithin(creating, LOOK_INTERVAL_MS);
      if (mayExist) found = await findOwn();
    }
    if (found) return removeSandbox(client, found);
    if (!mayLandLate) return;
    const find = async (): Promise<Sandbox[]> => [(await findOwn()) ?? []].flat();
    await destroyLateCreate({ find, destroy: (late) => removeSandbox(client, late), watchMs: LATE_CREATE_WATCH_MS });
  });
  const created = await raceAbort(creating, signal).catch((error: unknown) => {
    throw explainRefusal(error, spec);
  });
  if (created.state === "started") return created;
  return poll(async () => {
    const sandbox = await findSandbox(client, created.id);
    if (!sandbox || DEAD_STATES.includes(sandbox.state ?? "")) throw startFailure(sandbox, spec);
    return sandbox.state === "started" ? sandbox : undefined;
  }, signal);
}
