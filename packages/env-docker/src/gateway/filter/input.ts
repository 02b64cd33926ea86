/** A parser's work on a stream. It yields when it needs more bytes. */
export type Reading<T> = Generator<void, T, void>;

/** The connection must be cut. `host` is the name that it asked for, if it got as far as one. */
export class Refusal extends Error {
  constructor(
    reason: string,
    readonly host?: string,
  ) {
    super(reason);
  }
}

/** Throws a `Refusal` unless the name is allowed. */
export type NameCheck = (name: string) => void;

export const LINE_FEED = 0x0a;

/** What a client has sent. Bytes that a parser has read are held back until it releases them. */
export class Input {
  private unread: Buffer = Buffer.alloc(0);
  private held: Buffer[] = [];
  private released: Buffer[] = [];

  get isHolding(): boolean {
    return this.held.length > 0;
  }

  /** Only when the parser has yielded, which it does with nothing unread. */
  feed(bytes: Buffer): void {
    this.unread = bytes;
  }

  takeReleased(): Buffer[] {
    return this.released.splice(0);
  }

  release(): void {
    this.released.push(this.held.length === 1 ? (this.held[0] as Buffer) : Buffer.concat(this.held));
    this.held = [];
  }

  *peek(): Reading<number> {
    while (this.unread.length === 0) yield;
    return this.unread[0] as number;
  }

  /** What has arrived, at least a byte and at most `maxBytes`, up to and including the byte `last`. */
  *some(maxBytes: number, last?: number): Reading<Buffer> {
    yield* this.peek();
    const end = (last === undefined ? 0 : this.unread.indexOf(last) + 1) || this.unread.length;
    const piece = this.unread.subarray(0, Math.min(end, maxBytes));
    this.unread = this.unread.subarray(piece.length);
    this.held.push(piece);
    return piece;
  }

  *exactly(byteCount: number): Reading<Buffer> {
    const pieces: Buffer[] = [];
    for (let left = byteCount; left > 0; ) {
      const piece = yield* this.some(left);
      pieces.push(piece);
      left -= piece.length;
    }
    return Buffer.concat(pieces);
  }

  /** With its line feed, as Latin-1. */
  *line(maxBytes: number): Reading<string> {
    let line = "";
    while (line.length < maxBytes) {
      const piece = yield* this.some(maxBytes - line.length, LINE_FEED);
      line += piece.toString("latin1");
      if (piece.at(-1) === LINE_FEED) return line;
    }
    throw new Refusal("a line is too long");
  }

  /** Releases bytes as they come, unread. */
  *pass(byteCount: number): Reading<void> {
    for (let left = byteCount; left > 0; ) {
      left -= (yield* this.some(left)).length;
      this.release();
    }
  }
}
