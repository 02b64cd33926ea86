import { randomUUID } from "node:crypto";
import {
  deferred,
  PaddockError,
  quoteShell,
  type RunCommand,
  settlesWithin,
  withDeadline,
} from "@paddock/core/provider";
import type { ExecProcess } from "../api/exec.js";
import type { Container } from "../pod/pod.js";
import CONTROL from "./control.sh";
import { startShell } from "./start-shell.js";

const ANSWER_DEADLINE_MS = 15_000;
const MAX_ANSWER_LENGTH = 64 * 1024;

/** The provider's own shell in a pod, for heartbeats and small questions. It is started again if it dies. */
export class ControlShell {
  /** Core's own copy of `sh` replaces the image's, which a command may remove. */
  argv: readonly string[] = ["/bin/sh"];
  private shell: ExecProcess | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly container: Container) {}

  readonly run: RunCommand = (argv) => this.ask(`${argv.map(quoteShell).join(" ")} </dev/null`);

  /** Runs shell code that is safe to repeat, and resolves to what it printed. */
  ask(code: string): Promise<string> {
    const answer = this.queue.then(() => {
      const hadShell = this.shell !== undefined;
      return this.askOnce(code).catch((error: unknown) => (hadShell ? this.askOnce(code) : Promise.reject(error)));
    });
    this.queue = answer.catch(() => {});
    return answer;
  }

  /** Runs code that ends the container, and resolves to whether this shell was seen to die with it. */
  async dieOf(code: string, limitMs: number): Promise<boolean> {
    const { shell } = this;
    shell?.stdin.write(`${code}\n`);
    return shell !== undefined && (await settlesWithin(shell.ended, limitMs)) && (await shell.ended).kind === "exited";
  }

  release(): void {
    this.shell?.release();
    this.shell = undefined;
  }

  /** The caller must not ask anything else meanwhile. */
  async askOnce(code: string, deadlineMs = ANSWER_DEADLINE_MS): Promise<string> {
    this.container.signal.throwIfAborted();
    this.shell ??= await startShell(this.container, this.argv, CONTROL);
    const { stdin, stdout, ended } = this.shell;
    const marker = `${randomUUID()}\n`;
    const answer = deferred<string>();
    let output = "";
    const collect = (bytes: Buffer): void => {
      output = `${output}${bytes}`.slice(-MAX_ANSWER_LENGTH);
      if (output.includes(marker)) answer.resolve(output.slice(0, output.indexOf(marker)));
    };
    const fail = async (): Promise<void> => {
      const fromInside = (await ended).kind === "exited";
      answer.reject(new PaddockError("provider_error", "The provider's shell in the pod has ended", { fromInside }));
    };
    stdout.on("data", collect).once("close", fail);
    if (stdout.closed) void fail();
    stdin.write(`${code}\necho ${marker}`);
    try {
      const late = (): Error => new PaddockError("provider_error", "The provider's shell in the pod did not answer");
      return await withDeadline(answer.promise, deadlineMs, late);
    } catch (error) {
      this.release();
      throw error;
    } finally {
      stdout.off("data", collect).off("close", fail);
    }
  }
}
