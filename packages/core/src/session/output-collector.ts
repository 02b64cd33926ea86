import { Writable } from "node:stream";

const HOLD = Symbol.for("paddock.output-hold");

/** Returned from `onOutput`, it blocks the command's further output until the promise resolves. */
export function holdOutput(until: Promise<void>): unknown {
  return { [HOLD]: until };
}

/** Keeps a stream's first and last bytes, `maxBytes` together, in memory that never grows past that. */
export class OutputCollector extends Writable {
  private buffer = new Uint8Array(0);
  private totalBytes = 0;
  private readonly headBytes: number;
  private hold: Promise<void> | undefined;

  constructor(
    private readonly maxBytes: number,
    private readonly onBytes?: (bytes: Buffer) => unknown,
  ) {
    super({ highWaterMark: Number.MAX_SAFE_INTEGER });
    this.headBytes = Math.ceil(maxBytes / 2);
  }

  get isTruncated(): boolean {
    return this.totalBytes > this.maxBytes;
  }

  bytes(): Uint8Array {
    if (!this.isTruncated) return this.buffer.subarray(0, this.totalBytes);
    const oldest = this.ringPosition();
    const ordered = this.buffer.slice();
    ordered.set(this.buffer.subarray(oldest), this.headBytes);
    ordered.set(this.buffer.subarray(this.headBytes, oldest), this.headBytes + this.maxBytes - oldest);
    return ordered;
  }

  /** It takes each chunk at once, even during a hold, so that none is still queued when the command ends. */
  override write(chunk: Buffer): boolean {
    super.write(chunk);
    this.hold?.then(() => this.emit("drain"));
    return !this.hold;
  }

  override _write(chunk: Buffer, _encoding: string, done: () => void): void {
    this.reserve(Math.min(this.maxBytes, this.totalBytes + chunk.length));
    let rest = chunk;
    while (rest.length > 0) {
      const position = this.totalBytes < this.maxBytes ? this.totalBytes : this.ringPosition();
      const part = rest.subarray(0, this.maxBytes - position);
      this.buffer.set(part, position);
      // A cap too small to have a tail takes nothing more.
      const takenBytes = part.length || rest.length;
      this.totalBytes += takenBytes;
      rest = rest.subarray(takenBytes);
    }
    this.hold = Object(this.onBytes?.(chunk))[HOLD];
    done();
  }

  /** Past the cap, the second half of the buffer is a ring. */
  private ringPosition(): number {
    const tailBytes = this.maxBytes - this.headBytes;
    return this.headBytes + (tailBytes === 0 ? 0 : (this.totalBytes - this.headBytes) % tailBytes);
  }

  private reserve(sizeBytes: number): void {
    if (sizeBytes <= this.buffer.length) return;
    const grown = new Uint8Array(Math.min(this.maxBytes, Math.max(sizeBytes, this.buffer.length * 2)));
    grown.set(this.buffer);
    this.buffer = grown;
  }
}

/** Unlike a `TextDecoder`, this keeps a byte-order mark. */
export function textOf(bytes: Uint8Array): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString();
}
