import type { Readable } from "node:stream";
import { ProtocolError } from "./error-response.js";

const MAX_LINE_MEBIBYTES = 32;
const NEWLINE = 0x0a;

/** Resolves at the end of the input. Unlike readline, it has a limit, and does not split at U+2028. */
export async function readLines(input: Readable, onLine: (line: string) => void): Promise<void> {
  let parts: Buffer[] = [];
  let sizeBytes = 0;
  const endLine = (): void => {
    // Trimming also removes a byte-order mark.
    const line = Buffer.concat(parts).toString().trim();
    [parts, sizeBytes] = [[], 0];
    if (line) onLine(line);
  };
  for await (let rest of input as AsyncIterable<Buffer>) {
    for (let end = rest.indexOf(NEWLINE); end >= 0; end = rest.indexOf(NEWLINE)) {
      parts.push(rest.subarray(0, end));
      rest = rest.subarray(end + 1);
      endLine();
    }
    parts.push(rest);
    sizeBytes += rest.length;
    if (sizeBytes > MAX_LINE_MEBIBYTES * 2 ** 20)
      throw new ProtocolError("protocol_error", `A message is longer than the limit of ${MAX_LINE_MEBIBYTES} MiB`);
  }
  endLine();
}
