/** Many tiny writes would take far more memory than their bytes. */
const MAX_CHUNKS = 16_384;

/** Keeps the end of some output in memory. */
export class OutputTail {
  private chunks: Buffer[] = [];
  private lengthBytes = 0;

  constructor(private readonly maxBytes: number) {}

  readonly add = (bytes: Buffer): void => {
    this.chunks.push(bytes);
    this.lengthBytes += bytes.length;
    if (this.lengthBytes > 2 * this.maxBytes || this.chunks.length > MAX_CHUNKS) this.read();
  };

  read(): Buffer {
    const tail = Buffer.concat(this.chunks).subarray(-this.maxBytes);
    [this.chunks, this.lengthBytes] = [[tail], tail.length];
    return tail;
  }
}
