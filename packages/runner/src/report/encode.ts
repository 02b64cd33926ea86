/** JSON on one line and with no `<`, which therefore cannot end or comment out the element that holds it. */
export function encode(value: unknown): string {
  return JSON.stringify(value).replaceAll("<", "\\u003c");
}

export function encodedBytes(value: unknown): number {
  return Buffer.byteLength(encode(value));
}

/** Counts bytes in the page, where one character may take six. */
export function clip(text: string, maxBytes: number, keep: "start" | "end" = "start"): string {
  let length = Math.min(text.length, maxBytes);
  for (;;) {
    const part = keep === "start" ? text.slice(0, length) : text.slice(text.length - length);
    const bytes = encodedBytes(part) - '""'.length;
    if (bytes > maxBytes) length = Math.floor((length * maxBytes) / bytes);
    else if (length === text.length) return text;
    else return keep === "start" ? `${part.replace(/\p{Cs}$/u, "")}…` : part.replace(/^\p{Cs}/u, "");
  }
}
