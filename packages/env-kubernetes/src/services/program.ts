import { randomUUID } from "node:crypto";
import {
  asUser,
  deferred,
  execWithVariables,
  isShellName,
  MAIN_SERVICE,
  MAX_SERVICE_LOG_BYTES,
  OutputTail,
  onAbort,
  PaddockError,
  quoteShell,
} from "@paddock/core/provider";
import type { Container } from "../pod/pod.js";
import { hideServiceVariables } from "../pod/variables.js";
import { startShell } from "../shell/start-shell.js";
import type { ServicePlan } from "./plan.js";
import RUN_PROGRAM from "./run-program.sh";

const MAX_MARK_LINE_LENGTH = 64;

export interface Run {
  /** The program's exit code. It rejects if the connection breaks first. */
  exited: Promise<number>;
  /** The program has printed `handoverLine`. */
  handedOver: Promise<void>;
  /** Its shell has gone. Resolves to false if the connection broke instead. */
  ended: Promise<boolean>;
}

/** Adds the variables that the shells on the way would drop. */
function withUnusualVariables(argv: readonly string[], { config, env }: ServicePlan): readonly string[] {
  const pairs = (config.Env ?? []).map((entry) => /^([^=]+)=(.*)$/s.exec(entry)?.slice(1) ?? []);
  const unusual = [...pairs, ...Object.entries(env)].filter(([name]) => name !== undefined && !isShellName(name));
  if (unusual.length === 0) return argv;
  return ["/bin/sh", "-c", execWithVariables(Object.fromEntries(unusual), '"$@"'), "sh", ...argv];
}

/** Runs a service's program through an exec, and keeps the end of its output. */
export class Program {
  private readonly mark = `paddock-${randomUUID()}`;
  readonly handoverLine = `${this.mark} up`;
  private readonly tail = new OutputTail(2 * MAX_SERVICE_LOG_BYTES);

  constructor(
    private readonly container: Container,
    private readonly plan: ServicePlan,
  ) {}

  readonly readLog = async (maxBytes: number): Promise<Buffer> => {
    const text = this.tail.read().toString("latin1");
    return Buffer.from(text.replace(new RegExp(`${this.mark} \\w+\\n`, "g"), ""), "latin1").subarray(-maxBytes);
  };

  async start(argv: readonly string[]): Promise<Run> {
    const { container, plan, mark } = this;
    const isSide = plan.name !== MAIN_SERVICE;
    const settings = `_pd_mark=${mark} _pd_ends_container=${isSide ? "yes" : ""}`;
    const shell = await startShell(
      container,
      ["/bin/sh"],
      [hideServiceVariables(plan.env), settings, RUN_PROGRAM].join("\n"),
    );
    const stopListening = onAbort(container.signal, shell.release);
    const [exited, handedOver] = [deferred<number>(), deferred()];
    let recent = "";
    shell.stderr.resume();
    shell.stdout.on("data", (bytes: Buffer) => {
      this.tail.add(bytes);
      recent = recent.slice(-MAX_MARK_LINE_LENGTH) + bytes.toString("latin1");
      if (recent.includes(`${this.handoverLine}\n`)) handedOver.resolve();
      const exitCode = new RegExp(`${mark} (\\d+)\\n`).exec(recent)?.[1];
      if (exitCode === undefined) return;
      exited.resolve(Number(exitCode));
      if (isSide && !shell.stdin.writableEnded) shell.stdin.end();
    });
    const ended = shell.ended.then((end) => {
      stopListening();
      // Without a mark, the shell was killed together with the program.
      if (end.kind === "exited") setImmediate(() => exited.resolve(end.exitCode));
      else exited.reject(new PaddockError("provider_error", `The connection to the service ${plan.name} was lost`));
      return end.kind === "exited";
    });
    exited.promise.catch(() => {});
    const words = asUser(withUnusualVariables(argv, plan), plan.user).map(quoteShell).join(" ");
    shell.stdin.write(`_pd_run ${isSide && plan.settings.stdin_open ? "open" : "closed"} ${words}\n`);
    return { exited: exited.promise, handedOver: handedOver.promise, ended };
  }
}
