import { withDeadline } from "../async.js";
import { isPaddockError, PaddockError } from "../errors.js";
import type { ForegroundSplit } from "./foreground.js";
import { processTableScript } from "./process-table.js";
import type { TagRange } from "./process-tags.js";
import type { ResidentShell, ShellReply } from "./resident-shell.js";
import type { ShellPool } from "./shell-pool.js";

const REPLY_DEADLINE_MS = 60_000;
const MAX_COMMAND_LENGTH = 512;

export interface TaggedProcess {
  pid: number;
  tag: number;
  command: string;
}

/** A time-out is blamed on the sandbox's contents, since the provider did start the shell. */
export function askInTime(shell: ResidentShell, code: string): Promise<ShellReply> {
  const late = (): Error =>
    new PaddockError("provider_error", "The sandbox's shell did not answer within 60 s", { fromInside: true });
  return withDeadline(shell.runBuiltin(code), REPLY_DEADLINE_MS, late);
}

/** Finds and kills tagged processes, through a shell that runs no one else's commands. */
export class ProcessControl {
  private shell: ResidentShell | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly shells: ShellPool,
    /** Root where there are users, since a command may have changed its own. */
    private readonly user: string | undefined,
  ) {}

  /** Starts the shell ahead of need: a sandbox that a command has filled with processes can start no more. */
  async prepare(): Promise<void> {
    if (!this.shell?.isAlive) await this.enqueue(() => this.liveShell());
  }

  async kill({ first, last }: TagRange, split?: ForegroundSplit): Promise<void> {
    const lists = split ? `'${split.foreground.join(" ")}' '${split.background.join(" ")}'` : "";
    await this.run(`_pd_kill ${first} ${last} ${lists}`);
  }

  async list({ first, last }: TagRange): Promise<TaggedProcess[]> {
    const output = await this.run(`_pd_list ${first} ${last}`);
    return [...output.matchAll(/^(\d+)=(\d+) (.+)/gm)].map(([, pid, tag, command = ""]) => ({
      pid: Number(pid),
      tag: Number(tag),
      command: command.trimEnd().slice(0, MAX_COMMAND_LENGTH),
    }));
  }

  /** In the form that `parseProcessTable` reads. */
  readTable(tags: TagRange): Promise<string> {
    return this.run(processTableScript(tags));
  }

  /** Does nothing if the process is gone. */
  async signal(pid: number, name: "CONT" | "KILL"): Promise<void> {
    await this.run(`{ kill -s ${name} ${pid} 2>/dev/null || :; }`);
  }

  /** False for a zombie too. */
  async isRunning(pid: number): Promise<boolean> {
    return (await this.run(`_pd_is_running ${pid}`)).includes("yes");
  }

  /** How many processes the kernel has killed at the memory limit. 0 where the sandbox does not show that. */
  async countMemoryKills(): Promise<number> {
    return Number(await this.run('_pd_count_memory_kills; echo "$_pd_memory_kills"'));
  }

  private run(code: string): Promise<string> {
    return this.enqueue(async () => {
      const first = await this.liveShell();
      let reply = await askInTime(first, code).catch((error: unknown) => {
        if (!isPaddockError(error, "provider_error")) throw error;
        first.end();
      });
      // A command may have killed or stopped this shell, or its connection may be gone. The code is safe to repeat.
      if (reply?.controlLine === undefined) reply = await askInTime(await this.liveShell(), code);
      if (reply.controlLine === "done 0") return reply.output;
      const fromInside = reply.controlLine !== undefined;
      throw new PaddockError("provider_error", "The sandbox's processes could not be found or killed", { fromInside });
    });
  }

  private enqueue<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => this.shell?.end());
    return result;
  }

  private async liveShell(): Promise<ResidentShell> {
    if (!this.shell?.isAlive) this.shell = await this.shells.start(this.user);
    return this.shell;
  }
}
