import { withDeadline } from "../async.js";
import { PaddockError } from "../errors.js";
import type { TagRange } from "./process-tags.js";
import type { ResidentShell } from "./resident-shell.js";
import type { ShellPool } from "./shell-pool.js";

const REPLY_DEADLINE_MS = 60_000;
const MAX_COMMAND_LENGTH = 512;

export interface TaggedProcess {
  pid: number;
  tag: number;
  command: string;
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

  async kill({ first, last }: TagRange): Promise<void> {
    await this.run(`_pd_kill ${first} ${last}`);
  }

  async list({ first, last }: TagRange): Promise<TaggedProcess[]> {
    const output = await this.run(`_pd_list ${first} ${last}`);
    return [...output.matchAll(/^(\d+)=(\d+) (.+)/gm)].map(([, pid, tag, command = ""]) => ({
      pid: Number(pid),
      tag: Number(tag),
      command: command.trimEnd().slice(0, MAX_COMMAND_LENGTH),
    }));
  }

  /** How many processes the kernel has killed at the memory limit. 0 where the sandbox does not show that. */
  async countMemoryKills(): Promise<number> {
    return Number(await this.run('_pd_count_memory_kills; echo "$_pd_memory_kills"'));
  }

  private run(code: string): Promise<string> {
    const late = (): Error => new PaddockError("provider_error", "The sandbox's shell did not answer within 60 s");
    const attempt = async () => withDeadline((await this.liveShell()).runBuiltin(code), REPLY_DEADLINE_MS, late);
    return this.enqueue(async () => {
      let reply = await attempt();
      // A command may have killed this shell. What it runs is safe to repeat.
      if (reply.note === undefined) reply = await attempt();
      if (reply.note === "done 0") return reply.output;
      throw new PaddockError("provider_error", "The sandbox's processes could not be found or killed");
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
