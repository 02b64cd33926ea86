/** Makes any text one literal word of a POSIX shell. */
export function quoteShell(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

const PRINTF_SPELLING = Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  return /[A-Za-z ,.:;=_(){}"/]/.test(character) ? character : `\\${byte.toString(8).padStart(3, "0")}`;
});

/** A shell command that prints exactly these bytes, NULs too, with no other program. */
export function printBytes(bytes: Uint8Array): string {
  let format = "";
  for (const byte of bytes) format += PRINTF_SPELLING[byte];
  return `printf '${format}'`;
}
