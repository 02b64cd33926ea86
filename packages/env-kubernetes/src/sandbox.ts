import {
  asUser,
  type CreateContext,
  type DriverListener,
  type DriverProcess,
  type DriverService,
  deferred,
  type Endpoint,
  type HostPort,
  isPaddockError,
  type KeptSandbox,
  messageOf,
  type NetworkPolicy,
  PaddockError,
  type PreparedWorkdir,
  type Resources,
  readableCommand,
  type SandboxDriver,
  type StartOptions,
  settlesWithin,
  type Usage,
} from "@paddock/core/provider";
import type { Cluster } from "./api/cluster.js";
import { checkCapabilities, PodNetwork } from "./network/pod-network.js";
import type { Params } from "./options.js";
import { explainLoss, type Loss } from "./pod/loss.js";
import { MAIN } from "./pod/manifest.js";
import { type Container, Pod, statusOf } from "./pod/pod.js";
import { resize } from "./pod/resize.js";
import { hideServiceVariables } from "./pod/variables.js";
import type { Group } from "./services/group.js";
import { ControlShell } from "./shell/control-shell.js";
import { Heartbeat } from "./shell/heartbeat.js";
import { startShell } from "./shell/start-shell.js";
import { readUsage } from "./shell/usage.js";

const SHELL = "/bin/sh";
/** The kubelet reports why a pod has ended some seconds after its processes have died. */
const LOSS_REPORT_GRACE_MS = 20_000;

/** What an open has found out about its container. */
export interface Layout {
  workdir: string;
  /** The image's WORKDIR, in which the runtime starts every exec. */
  startFolder: string;
  /** Set if the session's user is not the container's. */
  user: string | undefined;
  /** Set if the container does not run as root, and so has no other user. */
  onlyAccount: PreparedWorkdir["user"];
}

/** One pod, from before it is created until it is gone. */
export class Sandbox implements SandboxDriver {
  private readonly ending = new AbortController();
  private readonly loss = deferred<Loss>();
  readonly pod: Pod;
  readonly main: Container;
  group: Group | undefined;
  readonly control: ControlShell;
  readonly heartbeat: Heartbeat;
  readonly network: PodNetwork;
  private layout: Layout = { workdir: "/", startFolder: "/", user: undefined, onlyAccount: undefined };
  private isOpen = false;
  private earlyShell: Promise<DriverProcess | undefined> | undefined;

  constructor(
    cluster: Cluster,
    name: string,
    private readonly params: Params,
    private readonly context: CreateContext,
  ) {
    const { signal } = this.ending;
    this.pod = new Pod(cluster, name);
    this.main = { pod: this.pod, name: MAIN, signal };
    this.control = new ControlShell(this.main);
    this.heartbeat = new Heartbeat(this.control);
    this.network = new PodNetwork({ pod: this.pod, params, context, signal, onLost: (why) => this.losePart(why) });
  }

  get workdir(): string {
    return this.layout.workdir;
  }

  get lacksRoot(): boolean {
    return this.layout.onlyAccount !== undefined;
  }

  get kept(): KeptSandbox | undefined {
    const { name, cluster } = this.pod;
    const kubectl = readableCommand(["kubectl", ...cluster.kubectlFlags]);
    const enterCommand = `${kubectl} exec -it ${name} -c ${MAIN} -- sh`;
    return this.params.keep ? { enterCommand, removeCommand: `${kubectl} delete pod ${name}` } : undefined;
  }

  /** Call it once the container runs. */
  startHeartbeat(): void {
    if (this.params.keep) return;
    this.heartbeat.run(this.params.owner_timeout_seconds, this.ending.signal).catch((error: unknown) => {
      this.losePart(`No heartbeat has reached its pod: ${messageOf(error)}`, this.heartbeat.isBlocked);
    });
  }

  /** Starts the shell that core asks for first, so that its exec overlaps with that of the control shell. */
  startEarlyShell(): void {
    // After a failure here, core's own call starts another shell and reports why that fails.
    this.earlyShell = this.startShell([SHELL]).catch(() => undefined);
  }

  /** From here on, the end of the pod is the loss of a session. */
  finishOpening(layout: Layout): void {
    const { pod, heartbeat } = this;
    [this.layout, this.isOpen] = [layout, true];
    pod.observe(() => {
      if (!pod.isEnding) return;
      this.lose(
        explainLoss(pod, { hasOwnMain: heartbeat.watcherPid !== 1, wereHeartbeatsBlocked: heartbeat.isBlocked }),
      );
    });
  }

  async start(argv: readonly string[], options: StartOptions): Promise<DriverProcess> {
    const user = this.userToSwitchTo(options.user);
    const early = user === undefined && argv.join(" ") === SHELL ? await this.takeEarlyShell() : undefined;
    if (early && !early.stdout.destroyed) return early;
    const start = (): Promise<DriverProcess> => this.startShell(asUser(argv, user));
    this.control.argv = argv;
    return this.unlessLost(() =>
      start().catch((error: unknown) =>
        /chdir to cwd/.test(messageOf(error)) ? this.inStartFolder(start) : Promise.reject(error),
      ),
    );
  }

  setNetworkPolicy(policy: NetworkPolicy): Promise<void> {
    return this.unlessLost(async () => {
      if (policy.network_mode !== "public") await this.checkConfinement();
      await this.network.setPolicy(policy);
    });
  }

  /** Throws if the task's container could get around the gateway's rules. */
  async checkConfinement(): Promise<void> {
    checkCapabilities(await this.control.ask("print_file /proc/self/status"));
  }

  flushNetworkEvents(): Promise<void> {
    return this.network.flushEvents();
  }

  endpoint(port: number): Promise<Endpoint> {
    return this.network.endpoint(port);
  }

  reverseEndpoint(hostPort: HostPort): Promise<DriverListener> {
    return this.network.reverseEndpoint(hostPort);
  }

  setResources(resources: Resources): Promise<void> {
    return resize(this.pod, this.params, resources, this.ending.signal);
  }

  usage(): Promise<Usage> {
    return this.unlessLost(() => readUsage(this.control));
  }

  service(name: string): DriverService {
    return (this.group as Group).service(name, this.workdir);
  }

  async destroy(): Promise<void> {
    const { pod, params, context } = this;
    this.ending.abort(new PaddockError("session_closed", "The session is closed"));
    const isKept = params.keep && this.isOpen && !context.signal.aborted && !pod.isEnding;
    const hasExited = pod.exitOf(MAIN) !== undefined;
    const hasStopped = !isKept && (hasExited || (await this.heartbeat.stopContainer()));
    this.control.release();
    void this.takeEarlyShell().then((shell) => shell?.release());
    if (isKept) pod.leave();
    // Only the node can tell that the side services have stopped too.
    else await pod.remove(hasStopped && !this.group);
  }

  private startShell(argv: readonly string[]): Promise<DriverProcess> {
    return startShell(this.main, argv, hideServiceVariables(this.params.env_variables));
  }

  private async takeEarlyShell(): Promise<DriverProcess | undefined> {
    const { earlyShell } = this;
    this.earlyShell = undefined;
    return earlyShell;
  }

  private userToSwitchTo(wanted: string | undefined): string | undefined {
    const { user, onlyAccount } = this.layout;
    if (!onlyAccount || wanted === undefined) return wanted ?? user;
    const { uid, gid, name } = onlyAccount;
    if ([name, String(uid), `${uid}:${gid}`].includes(wanted)) return undefined;
    const problem = `The pod runs as its image's USER, and cannot act as ${JSON.stringify(wanted)}`;
    throw new PaddockError("unsupported", `${problem}. Open the session with needsRoot`);
  }

  /** A command has removed the image's WORKDIR, without which the runtime starts nothing. It is lent for a moment. */
  private async inStartFolder(start: () => Promise<DriverProcess>): Promise<DriverProcess> {
    const { startFolder } = this.layout;
    await this.control.run(["mkdir", "-p", startFolder]);
    const shell = await start();
    await this.control.run(["rmdir", startFolder]);
    return shell;
  }

  private lose(loss: Loss): void {
    if (this.ending.signal.aborted) return;
    this.loss.resolve(loss);
    this.context.reportLost(loss.reason, loss);
  }

  /** A part also dies with its pod, and then the pod's status has the real reason. */
  losePart(reason: string, fromInside = false): void {
    void this.findLoss().then((loss) => this.lose(loss ?? { reason, fromInside }));
  }

  /** Resolves to undefined if the container still runs. */
  private async findLoss(): Promise<Loss | undefined> {
    const [answer] = await Promise.allSettled([this.control.ask(":")]);
    if (answer.status === "fulfilled" || this.ending.signal.aborted) return undefined;
    if (await settlesWithin(this.loss.promise, LOSS_REPORT_GRACE_MS)) return this.loss.promise;
    // The watch may be behind, and the sandbox is not blamed unless the server says that it still runs.
    const [state] = await Promise.allSettled([this.pod.cluster.pods.get(this.pod.name)]);
    if (state.status === "rejected") return { reason: messageOf(state.reason), fromInside: false };
    if (state.value && statusOf(state.value, MAIN)?.state?.running) return undefined;
    const isExplained = await settlesWithin(this.loss.promise, LOSS_REPORT_GRACE_MS);
    return isExplained ? this.loss.promise : { reason: "Its container has stopped", fromInside: false };
  }

  /** A call can fail because the pod is gone before that loss has been reported. */
  private async unlessLost<T>(call: () => Promise<T>): Promise<T> {
    try {
      return await call();
    } catch (cause) {
      const loss = isPaddockError(cause, "provider_unavailable") ? undefined : await this.findLoss();
      if (!loss) throw cause;
      throw new PaddockError("session_lost", loss.reason, {
        cause,
        fromInside: loss.fromInside,
        reason: loss.errorReason,
      });
    }
  }
}
