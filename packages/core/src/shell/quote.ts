/** Makes any text one literal word of a POSIX shell. */
export function quoteShell(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

/** A command for a person to copy, in which only the words that need quotes have them. */
export function readableCommand(argv: readonly string[]): string {
  return argv.map((word) => (/^[\w@:/.-]+$/.test(word) ? word : quoteShell(word))).join(" ");
}

/** Shell code that runs a script with these words as `$1` and on. */
export function withArguments(script: string, words: readonly (string | number)[]): string {
  return `set -- ${words.map((word) => quoteShell(String(word))).join(" ")}\n${script}\n`;
}

/** Shell code that sets variables of the shell, without exporting them. */
export function assignments(variables: Readonly<Record<string, string | number>>): string {
  return Object.entries(variables)
    .map(([name, value]) => `${name}=${quoteShell(String(value))}`)
    .join(" ");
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
