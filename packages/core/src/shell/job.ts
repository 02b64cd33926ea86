import type { Writable } from "node:stream";
import { deferred } from "../async.js";
import { isPaddockError } from "../errors.js";
import { createMarker, FrameReader } from "./frame-reader.js";
import { connectionLost, lossyDriver, type ResidentShell, type StreamName } from "./resident-shell.js";
import { type JobScript, jobScript } from "./scripts.js";

export type JobEnd =
  | { kind: "exit"; code: number; bySignal: boolean; sawMemoryKill: boolean }
  /** The command did not start, because of its folder. */
  | { kind: "refused"; code: "file_not_found" | "not_directory" | "permission_denied" }
  /** One of the shell's helper processes died. The command may live on. */
  | { kind: "broken" }
  /** The outputs ended with no status: the shell died, or the connection did. The command may live on. */
  | { kind: "cut"; error: unknown };

/** Where a job's output goes. The job ends them. */
export type JobOutputs = Record<StreamName, Writable>;

function parseEnd(controlLine: string): JobEnd {
  const [kind, detail, memoryKill, signal] = controlLine.split(" ");
  if (kind === "exit" && /^\d{1,3}$/.test(detail ?? "")) {
    const code = Number(detail);
    return { kind, code, bySignal: signal !== undefined && code > 128, sawMemoryKill: memoryKill === "1" };
  }
  if (
    kind === "refused" &&
    (detail === "file_not_found" || detail === "not_directory" || detail === "permission_denied")
  ) {
    return { kind, code: detail };
  }
  return { kind: "broken" };
}

/** One command on one resident shell: the host's side of scripts/job.sh. */
export class Job {
  /** True once the command runs and has its tag; false if the job ended before reporting that. */
  readonly started = deferred<boolean>();
  readonly ended = deferred<JobEnd>();
  /** The command's pipes have closed, which may never happen. True if the shell can take another command. */
  readonly free = deferred<boolean>();
  /** All the stdout of a lingering shell has arrived, or no more can. */
  readonly drained = deferred();
  /** True if the shell waits for the host after this job, where it would otherwise exit. */
  readonly lingers: boolean;
  private readonly readers: Record<StreamName, FrameReader>;
  private readonly freeStreams = new Set<StreamName>();
  private status: JobEnd | undefined;
  private isStdoutOver = false;
  private isShellLeaving = false;
  private ignoresBackPressure = false;

  constructor(
    readonly shell: ResidentShell,
    private readonly script: JobScript,
    private readonly outputs: JobOutputs,
  ) {
    const marker = createMarker();
    const readerOf = (stream: StreamName): FrameReader =>
      new FrameReader(marker.bytes, {
        onData: (bytes) => this.deliver(stream, bytes),
        onControlLine: (controlLine) => this.takeControlLine(stream, controlLine),
      });
    this.readers = { stdout: readerOf("stdout"), stderr: readerOf("stderr") };
    this.lingers = script.stdin === "stream" && shell.process.losesOutputAtExit === true;
    const isFramed = (stream: StreamName): boolean =>
      stream === "stderr" || script.framesStdout || (this.lingers && this.isShellLeaving);
    shell.send(jobScript(marker, script, this.lingers), {
      onBytes: (stream, bytes) => (isFramed(stream) ? this.readers[stream].push(bytes) : this.deliver(stream, bytes)),
      onEnd: (error) => {
        if (this.lingers && this.status && isPaddockError(error, "provider_error")) this.failStdout();
        this.drained.resolve();
        this.finish(this.isShellLeaving && error === undefined ? { kind: "broken" } : { kind: "cut", error });
        this.free.resolve(false);
      },
    });
  }

  /** Ignores back-pressure, so that the control lines arrive. Only for a dead command, whose output is bounded. */
  drain(): void {
    this.ignoresBackPressure = true;
    this.shell.process.stdout.resume();
    this.shell.process.stderr.resume();
  }

  /** Ends the outputs of a job that is over, and discards what its background processes print. */
  closeOutputs(): void {
    this.closeOutput("stdout");
    this.closeOutput("stderr");
  }

  private deliver(stream: StreamName, bytes: Buffer): void {
    const output = this.outputs[stream];
    if (!output.writable || output.write(bytes) || this.ignoresBackPressure) return;
    // Output shows that the command runs. Where both streams share a connection, the pause also holds back that report.
    this.started.resolve(true);
    const source = this.shell.process[stream];
    if (source.isPaused()) return;
    const resume = (): void => {
      output.off("drain", resume).off("close", resume);
      source.resume();
    };
    source.pause();
    output.on("drain", resume).on("close", resume);
  }

  private takeControlLine(stream: StreamName, controlLine: string): void {
    if (controlLine === "started") {
      if (stream === "stdout") this.shell.end(lossyDriver("merges stderr into stdout"));
      this.started.resolve(true);
    } else if (controlLine === "leaving") {
      this.isShellLeaving = true;
      this.free.resolve(false);
    } else if (controlLine === "drained") {
      this.drained.resolve();
    } else if (controlLine === "free") {
      this.freeStreams.add(stream);
      if (this.freeStreams.size < 2) return;
      this.finish({ kind: "broken" });
      this.free.resolve(true);
    } else {
      if (stream === "stdout") this.isStdoutOver = true;
      else this.status = parseEnd(controlLine);
      this.closeOutput(stream);
      if (this.status && (this.isStdoutOver || !this.script.framesStdout)) this.settle(this.status);
    }
  }

  /** The command's status has been given out, so only the stream can still tell its reader that it is not whole. */
  private failStdout(): void {
    const { stdout } = this.outputs;
    // Nobody may be reading it.
    if (stdout.writable && !this.script.framesStdout) stdout.on("error", () => {}).destroy(connectionLost());
  }

  private closeOutput(stream: StreamName): void {
    if (this.outputs[stream].writable) this.outputs[stream].end();
    this.shell.process[stream].resume();
  }

  private finish(end: JobEnd): void {
    for (const stream of ["stdout", "stderr"] as const) {
      this.readers[stream].flush();
      this.closeOutput(stream);
    }
    this.settle(end);
  }

  private settle(end: JobEnd): void {
    this.started.resolve(false);
    this.ended.resolve(end);
  }
}
