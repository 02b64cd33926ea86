import type { SandboxDriver } from "../contract/driver.js";
import { type Capabilities, PHASES, type Phase } from "../contract/environment.js";
import type { SessionProcess } from "../contract/session.js";
import { messageOf, PaddockError } from "../errors.js";
import { ProcessControl } from "../shell/process-control.js";
import type { TagRange } from "../shell/process-tags.js";
import { ShellPool } from "../shell/shell-pool.js";
import type { Lifecycle } from "./lifecycle.js";

export interface CommandHostOptions {
  providerId: string;
  capabilities: Capabilities;
  driver: SandboxDriver;
  lifecycle: Lifecycle;
  tags: TagRange;
}

/** What the commands of one session share: its shells, and the tags by which their processes are found. */
export class CommandHost {
  readonly driver: SandboxDriver;
  readonly lifecycle: Lifecycle;
  readonly shells: ShellPool;
  readonly control: ProcessControl;
  phase: Phase = "setup";
  /** The phase's variables, beyond those that the driver gives every process. */
  phaseEnv: Readonly<Record<string, string>> = {};
  private callCount = 0;
  private readonly tagsPerPhase: number;

  constructor(private readonly options: CommandHostOptions) {
    const { driver, lifecycle, capabilities, tags } = options;
    this.driver = driver;
    this.lifecycle = lifecycle;
    this.shells = new ShellPool(driver, {
      sessionTag: tags.first,
      detectsOutOfMemory: capabilities.resources.includes("memory_mb"),
      signal: lifecycle.signal,
    });
    this.control = new ProcessControl(this.shells, capabilities.users && !driver.lacksRoot ? "0" : undefined);
    this.tagsPerPhase = Math.floor((tags.last - tags.first) / PHASES.length);
  }

  require(capability: "users" | "pty" | "endpoints" | "snapshots" | "networkEvents", action: string): void {
    if (this.options.capabilities[capability]) return;
    throw new PaddockError("unsupported", `${this.options.providerId} cannot ${action}. Choose a provider that can`);
  }

  userOf(user: string | number | undefined): string | undefined {
    if (user === undefined) return undefined;
    this.require("users", "act as another user");
    return String(user);
  }

  nextTag(): number {
    return this.tagsOf(this.phase).first + (this.callCount++ % this.tagsPerPhase);
  }

  /** A sandbox whose processes cannot be killed has broken the contract, so the session ends. */
  async kill(tags: TagRange): Promise<void> {
    try {
      await this.control.kill(tags);
    } catch (error) {
      throw this.lifecycle.lose(`its processes are out of reach (${messageOf(error)})`, error);
    }
  }

  async processes(): Promise<SessionProcess[]> {
    const found = await this.control.list(this.tagsOf(undefined));
    return found.map(({ pid, command, tag }) => ({
      pid,
      command,
      phase: PHASES.find((phase) => tag <= this.tagsOf(phase).last) ?? "verify",
    }));
  }

  /** Those of one phase's calls, or of all calls. */
  tagsOf(phase: Phase | undefined): TagRange {
    const { first, last } = this.options.tags;
    if (phase === undefined) return { first: first + 1, last };
    const before = first + PHASES.indexOf(phase) * this.tagsPerPhase;
    return { first: before + 1, last: before + this.tagsPerPhase };
  }
}
