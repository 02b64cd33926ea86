import { createCipheriv, createHash } from "node:crypto";

const ZEROS = Buffer.alloc(64 * 1024);

/** Incompressible bytes that never repeat, so a dropped, doubled or reordered chunk changes the digest. */
export function* seededBytes(sizeBytes: number, seed: string): Generator<Buffer> {
  const cipher = createCipheriv("aes-256-ctr", createHash("sha256").update(seed).digest(), Buffer.alloc(16));
  for (let left = sizeBytes; left > 0; left -= ZEROS.length) yield cipher.update(ZEROS.subarray(0, left));
}

/** The SHA-256, in hex, of what `/bytes?size=…&seed=…` sends. */
export function seededDigest(sizeBytes: number, seed = ""): string {
  const hash = createHash("sha256");
  for (const chunk of seededBytes(sizeBytes, seed)) hash.update(chunk);
  return hash.digest("hex");
}
