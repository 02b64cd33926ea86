export { z } from "zod";
export { type Deferred, deferred, onAbort, raceAbort, settlesWithin, startTimer, withDeadline } from "./async.js";
export type { TerminalSize } from "./contract/commands.js";
export type * from "./contract/driver.js";
export * from "./contract/environment.js";
export * from "./contract/provider.js";
export {
  isPaddockError,
  messageOf,
  PaddockError,
  type PaddockErrorCode,
  type PaddockErrorReason,
  paramError,
  toPaddockError,
  withContext,
} from "./errors.js";
export { packOwnedEntries } from "./files/pack-tree.js";
export { SHARED_FOLDER } from "./files/share-folder.js";
export { removeWhenIdle } from "./ownership/idle.js";
export { LABELS, ownerLabels } from "./ownership/labels.js";
export { ownerPidOf, ownerState } from "./ownership/owner.js";
export {
  type Dockerfile,
  type DockerfileInstruction,
  parseDockerfile,
  readDockerfile,
  warnOfHealthcheck,
} from "./provider-kit/dockerfile.js";
export { IDLE_LOOP, isBareShell, pollEntrypoint, waitForEntrypoint } from "./provider-kit/entrypoint.js";
export {
  type HealthConfig,
  type Healthcheck,
  type HealthProbe,
  healthcheckOf,
  waitForHealthcheck,
} from "./provider-kit/healthcheck.js";
export { commandRunner, type RunCommand } from "./provider-kit/run-command.js";
export { type ImageConfig, serviceConfigOf } from "./provider-kit/services/config.js";
export { serviceFailure } from "./provider-kit/services/failure.js";
export { waitForServiceHealth } from "./provider-kit/services/health.js";
export { findCopySources, isWithinFolder, namedVolumesOf } from "./provider-kit/services/mounts.js";
export { OutputTail } from "./provider-kit/services/output-tail.js";
export {
  lateServiceError,
  requireAwaitedHealthcheck,
  type ServiceGoal,
  type StartedService,
  serviceExitError,
  waitUntilServiceReady,
} from "./provider-kit/services/readiness.js";
export { StartOrder } from "./provider-kit/services/start-order.js";
export { type Member, memberNameOf, planMembers } from "./provider-kit/services/topology.js";
export { type Account, asUser, findAccount } from "./provider-kit/users.js";
export { type PreparedWorkdir, prepareWorkdir, type WorkdirOptions } from "./provider-kit/workdir.js";
export { omitsBareName, splitAllowlist } from "./remote/allowlist.js";
export { type BuildContextEntry, walkBuildContext } from "./remote/build-context.js";
export { BARE_SHELL, checkImageName } from "./remote/image.js";
export { listenThroughRelay, type PortRelayOptions } from "./remote/port-relay/listen.js";
export { openRelay, type Relay, type RelayOptions } from "./remote/relay/relay.js";
export type { LossyTransport, NumericUser } from "./remote/relay/transport.js";
export { destroyLateCreate, removeAndConfirm } from "./remote/removal.js";
export { parseRetryAfterMs, retryWithBackoff } from "./remote/retry.js";
export { threadVariables } from "./remote/thread-variables.js";
export { SharedWork, type Waiter, type WorkContext } from "./shared-work.js";
export { quoteShell, readableCommand } from "./shell/quote.js";
export { execWithVariables, isShellName, planVariables } from "./shell/variables.js";
export { joinSockets } from "./sockets.js";
export { allowlistEntryKind, splitHostEntry } from "./spec/host-entry.js";
export { parseStrict } from "./spec/parse-strict.js";
export { policyCovers } from "./spec/policy-covers.js";
export {
  DEFAULT_NETWORK,
  MAIN_SERVICE,
  MAX_SERVICE_LOG_BYTES,
  type ServiceMount,
  type ServiceParams,
  type ServicesParams,
  serviceNames,
} from "./spec/service-params.js";
export type { SharedParams } from "./spec/shared-params.js";
export { sizeSchema } from "./spec/size.js";
export { absolutePathSchema, variablesSchema } from "./spec/value-schemas.js";
export { createTrace, type Trace } from "./trace.js";
