import type { Readable } from "node:stream";
import type { ProcessHandle } from "@paddock/core";
import { raceAbort } from "@paddock/core/provider";
import { ServerError, Status } from "nice-grpc";

const KEPT_BYTES = 2 ** 20;
const SIGKILL = 9;

/** A stream that can be read again from an offset near its end, as the SDK does after a broken connection. */
class Output {
  private readonly source: AsyncIterator<Buffer>;
  private readonly recent: { offset: number; data: Buffer }[] = [];
  private sizeBytes = 0;
  private pulling: Promise<boolean> | undefined;

  constructor(stream: Readable) {
    this.source = stream[Symbol.asyncIterator]();
  }

  private async pull(): Promise<boolean> {
    // A sandbox that ends cuts its streams short.
    const value: Buffer | undefined = (await this.source.next().catch(() => undefined))?.value;
    if (!value) return false;
    while ((this.recent[1]?.offset ?? this.sizeBytes) < this.sizeBytes - KEPT_BYTES) this.recent.shift();
    this.recent.push({ offset: this.sizeBytes, data: value });
    this.sizeBytes += value.length;
    this.pulling = undefined;
    return true;
  }

  async *read(from: number, signal: AbortSignal): AsyncGenerator<{ data: Buffer }> {
    for (let offset = from; ; ) {
      if (offset >= this.sizeBytes) {
        this.pulling ??= this.pull();
        if (!(await raceAbort(this.pulling, signal))) return;
      }
      const chunk = this.recent.findLast((candidate) => candidate.offset <= offset);
      if (!chunk) throw new ServerError(Status.DATA_LOSS, "That output is no longer kept");
      yield { data: chunk.data.subarray(offset - chunk.offset) };
      offset = chunk.offset + chunk.data.length;
    }
  }
}

/** One process that a client started. */
export class Exec {
  readonly stdout: Output;
  readonly stderr: Output;
  readonly exit: Promise<{ code: number } | { signal: number }>;
  private writtenBytes = 0;
  private hasExited = false;

  constructor(private readonly handle: ProcessHandle) {
    this.stdout = new Output(handle.stdout);
    this.stderr = new Output(handle.stderr);
    handle.stdin.on("error", () => {});
    const killed = { signal: SIGKILL };
    this.exit = handle
      .wait()
      .then(({ exitCode }) => (exitCode === null ? killed : { code: exitCode }))
      .catch(() => killed)
      .finally(() => {
        this.hasExited = true;
      });
  }

  /** Bytes that were written before are skipped, so a repeated call does no harm. */
  async write({ offset, data, isEnd }: { offset: number; data: Buffer; isEnd: boolean }): Promise<void> {
    const { stdin } = this.handle;
    if (this.hasExited) throw new ServerError(Status.FAILED_PRECONDITION, "The process has exited");
    if (offset > this.writtenBytes) throw new ServerError(Status.INVALID_ARGUMENT, "There is a gap in the input");
    const fresh = data.subarray(this.writtenBytes - offset);
    this.writtenBytes += fresh.length;
    if (fresh.length > 0) await new Promise((resolve) => stdin.write(fresh, resolve));
    if (isEnd) stdin.end();
  }
}
