import {
  type CreateContext,
  healthcheckOf,
  PaddockError,
  pollEntrypoint,
  prepareWorkdir,
  raceAbort,
  type SandboxDriver,
  settlesWithin,
  waitForHealthcheck,
} from "@paddock/core/provider";
import { type Cluster, connectCluster } from "./api/cluster.js";
import { resolveGatewayImage, resolveImage } from "./images.js";
import { startsWithGateway } from "./network/containers.js";
import type { Spec } from "./options.js";
import { LAPSED_EXIT_CODE, MAIN, type PodPlan, podManifest } from "./pod/manifest.js";
import { firstPlan } from "./pod/plan.js";
import type { Pod } from "./pod/pod.js";
import { waitForContainer, waitForOnlyContainer } from "./pod/start.js";
import { submit } from "./pod/submit.js";
import { Waiting } from "./pod/waiting.js";
import { Sandbox } from "./sandbox.js";
import { Group } from "./services/group.js";
import { isGroup } from "./services/params.js";
import { type GroupPlan, planGroup } from "./services/plan.js";
import { healthProbe } from "./shell/probe-health.js";

const EXIT_REPORT_GRACE_MS = 20_000;
const MAX_QUOTED_LENGTH = 1000;
/** What bash, dash and BusyBox say when an ENTRYPOINT that is only a shell is given `/bin/sh` as its script. */
const BARE_SHELL_OUTPUT = /\/bin\/sh: (?:cannot execute binary file|(?:line )?\d+: .*(?:ELF|yntax error))/;

/** A pulled image's USER and ENTRYPOINT are unknown, so a first pod may show that another one is needed. */
type Correction = Partial<Pick<PodPlan, "runsEntrypoint" | "runsAsRoot" | "user">>;

interface Attempt {
  cluster: Cluster;
  spec: Spec;
  context: CreateContext;
  waiting: Waiting;
  plan: PodPlan;
  group: GroupPlan | undefined;
}

async function explainExit(pod: Pod, plan: PodPlan): Promise<Correction> {
  const { exitCode, reason, message } = pod.exitOf(MAIN) ?? {};
  if (exitCode === LAPSED_EXIT_CODE) {
    const problem =
      "The pod stopped before its first heartbeat reached it. For a slow cluster, raise owner_timeout_seconds";
    throw new PaddockError("open_failed", problem, { retryable: true });
  }
  const log = await pod.describeLog(MAIN);
  if (plan.runsEntrypoint && !plan.image.config && BARE_SHELL_OUTPUT.test(log)) return { runsEntrypoint: false };
  const said = JSON.stringify((reason === "StartError" ? (message ?? log) : log).trim().slice(-MAX_QUOTED_LENGTH));
  const [program, hint] = plan.runsEntrypoint
    ? ["The ENTRYPOINT", 'In a pod it has to keep running, as with exec "$@". Or set setup.image_startup to "none"']
    : ["/bin/sh", "Check that the image has it, and is for the node's CPU"];
  if (reason === "OOMKilled") {
    const problem = `${program} of ${plan.image.reference} ran out of memory. Raise resources.memory_mb`;
    throw new PaddockError("open_failed", problem, { reason: "out_of_memory" });
  }
  throw new PaddockError(
    "open_failed",
    `${program} of ${plan.image.reference} exited with code ${exitCode}: ${said}. ${hint}`,
  );
}

async function prepare(
  sandbox: Sandbox,
  { spec, context, plan, waiting, group }: Attempt,
): Promise<Correction | undefined> {
  const { control, heartbeat } = sandbox;
  // A start-up program may change the user's groups or kill other shells, so no shell of core's starts before one.
  if (!plan.runsEntrypoint && !plan.runsAsRoot) sandbox.startEarlyShell();
  const { workdir: startFolder, user: own } = await prepareWorkdir(control.run, {});
  const lacksRoot = own !== undefined && own.uid !== 0;
  if (lacksRoot && context.needsRoot && !plan.runsAsRoot) {
    const [uid, gid] = [own.uid, own.gid];
    // Naming a group would drop the user's other groups.
    const hasOwnGroup = own.name && Number(await control.run(["id", "-g", own.name])) === gid;
    return { runsAsRoot: true, user: hasOwnGroup ? String(uid) : `${uid}:${gid}` };
  }
  sandbox.startHeartbeat();
  await pollEntrypoint(() => heartbeat.findWatcher(), context);
  if (plan.gatewayImage) await sandbox.checkConfinement();
  const { workdir = group ? group.defaultWorkdir : startFolder } = spec.params.setup;
  if (workdir !== startFolder) await prepareWorkdir(control.run, { workdir, owner: plan.user });
  const healthcheck = plan.image.config && healthcheckOf(plan.image.config);
  if (sandbox.group) await sandbox.group.start(waiting);
  else if (healthcheck && spec.params.setup.image_startup !== "none") {
    await waitForHealthcheck(healthcheck, healthProbe(sandbox.main, plan.user), context.signal);
  }
  sandbox.finishOpening({ workdir, startFolder, user: plan.user, onlyAccount: lacksRoot ? own : undefined });
}

async function start(sandbox: Sandbox, attempt: Attempt): Promise<Correction | undefined> {
  const { spec, context, waiting, plan } = attempt;
  const { pod } = sandbox;
  await submit(pod, () => podManifest(spec, context, plan), waiting);
  if (plan.gatewayImage) await sandbox.network.start(spec.phases.setup.network, waiting);
  await sandbox.group?.prepare(waiting);
  const outcome = await (plan.gatewayImage || sandbox.group
    ? waitForContainer(pod, MAIN, waiting)
    : waitForOnlyContainer(sandbox.main, waiting, () => sandbox.control.ask(":")));
  if (outcome === "exited") return explainExit(pod, plan);
  try {
    return await raceAbort(prepare(sandbox, attempt), waiting.signal);
  } catch (error) {
    // The container may have exited just now, which the kubelet takes a moment to report.
    const hasExited = (): boolean => pod.exitOf(MAIN) !== undefined;
    const [answer] = await Promise.allSettled([raceAbort(sandbox.control.ask(":"), waiting.signal)]);
    if (answer.status === "rejected") await settlesWithin(pod.until(hasExited, waiting.signal), EXIT_REPORT_GRACE_MS);
    if (!hasExited()) throw error;
    await waitForContainer(pod, MAIN, waiting);
    return explainExit(pod, plan);
  }
}

async function tryToCreate(attempt: Attempt, tryCount = 1): Promise<Sandbox> {
  const { cluster, spec, context, plan } = attempt;
  const sandbox = new Sandbox(cluster, plan.name, spec.params, context);
  sandbox.group = attempt.group && new Group(attempt.group, sandbox, context);
  context.onFailure(() => sandbox.destroy());
  const correction = await start(sandbox, attempt);
  if (!correction) return sandbox;
  await sandbox.destroy();
  const next = { ...plan, ...correction, name: `${context.id}-${tryCount + 1}` };
  if (correction.runsAsRoot && next.runsEntrypoint) {
    const message = "The session needs root, so if the image has an ENTRYPOINT, it runs as root and not as its USER";
    context.reportProgress({ kind: "warning", message });
  }
  return tryToCreate({ ...attempt, plan: next }, tryCount + 1);
}

export async function createSandbox(spec: Spec, context: CreateContext): Promise<SandboxDriver> {
  const { params } = spec;
  const waiting = new Waiting(context, params.setup.build_timeout_seconds);
  try {
    const cluster = await raceAbort(connectCluster(params), context.signal);
    const [source, gatewayImage] = await Promise.all([
      isGroup(params) ? planGroup(params, context) : resolveImage(params, context),
      startsWithGateway(spec) ? resolveGatewayImage(params, "sidecar", context) : undefined,
    ]);
    const [group, start] = "pod" in source ? [source, source.pod] : [undefined, firstPlan(params, context, source)];
    const plan = { ...start, name: context.id, gatewayImage };
    const own = group ? { ...context, resources: group.resources } : context;
    return await tryToCreate({ cluster, spec, context: own, waiting, plan, group });
  } finally {
    waiting.end();
  }
}
