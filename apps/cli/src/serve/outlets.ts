import type { Readable } from "node:stream";
import type { OutputChunk } from "@paddock/core";
import { holdOutput } from "@paddock/core/internal";
import { type Deferred, deferred } from "@paddock/core/provider";
import { CHUNK_BYTES, type Chunk } from "./protocol/values.js";

/** A stream to the client, which asks for each chunk. Nothing is sent, and little is kept, until it does. */
export type Outlet = AsyncIterator<Chunk, void>;

export function base64Of(bytes: Uint8Array): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("base64");
}

export async function* outletOf(source: Readable | Iterable<Uint8Array>): Outlet {
  for await (const bytes of source) {
    for (let offset = 0; offset < bytes.length; offset += CHUNK_BYTES)
      yield { base64: base64Of(bytes.subarray(offset, offset + CHUNK_BYTES)) };
  }
}

/** Both outputs of a running `exec`, in the order of their arrival. The command is blocked while this is full. */
export class LiveOutput {
  readonly #runs: { source: OutputChunk["stream"]; parts: Uint8Array[] }[] = [];
  #queuedBytes = 0;
  #hasEnded = false;
  #arrival: Deferred<void> | undefined;
  #room: Deferred<void> | undefined;

  readonly onOutput = ({ stream, bytes }: OutputChunk): unknown => {
    const last = this.#runs.at(-1);
    if (last?.source === stream) last.parts.push(bytes);
    else this.#runs.push({ source: stream, parts: [bytes] });
    this.#queuedBytes += bytes.length;
    this.#arrival?.resolve();
    if (this.#queuedBytes < CHUNK_BYTES) return undefined;
    this.#room ??= deferred();
    return holdOutput(this.#room.promise);
  };

  end(): void {
    this.#hasEnded = true;
    this.#arrival?.resolve();
  }

  async *read(): Outlet {
    while (this.#runs.length > 0 || !this.#hasEnded) {
      const run = this.#runs.shift();
      if (!run) {
        this.#arrival = deferred();
        await this.#arrival.promise;
        continue;
      }
      const bytes = Buffer.concat(run.parts);
      this.#queuedBytes -= bytes.length;
      if (this.#queuedBytes < CHUNK_BYTES) {
        this.#room?.resolve();
        this.#room = undefined;
      }
      for (let offset = 0; offset < bytes.length; offset += CHUNK_BYTES)
        yield { source: run.source, base64: base64Of(bytes.subarray(offset, offset + CHUNK_BYTES)) };
    }
  }
}
