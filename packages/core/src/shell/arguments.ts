import type { Command, CommandOptions } from "../contract/commands.js";
import { PaddockError } from "../errors.js";
import { checkCommandSize, checkWord, MAX_WORD_BYTES } from "./command-limits.js";

/** Up to 32,000 characters, which stay under the cap on one argument whatever they are. */
const SCRIPT_PIECE = /.{1,32000}/gsu;

function scriptArguments(script: string): string[] {
  // A script that starts with a sign would be read as the shell's own option.
  const whole = /^[-+]/.test(script) ? ` ${script}` : script;
  if (Buffer.byteLength(whole) < MAX_WORD_BYTES) return ["-c", whole];
  checkCommandSize([script], {});
  const pieces = script.match(SCRIPT_PIECE) ?? [];
  const joined = pieces.map((_, index) => `\${${index + 1}}`).join("");
  return ["-c", `eval "set --; ${joined}"`, "sh", ...pieces];
}

export function argumentsOf(command: Command, shell: CommandOptions["shell"]): string[] {
  if (typeof command !== "string" && !Array.isArray(command)) {
    throw new PaddockError("invalid_spec", "A command must be a string or an array of strings");
  }
  if (typeof command !== "string" && shell !== undefined) {
    throw new PaddockError("invalid_spec", "An array runs without a shell. Remove the shell option, or pass a string");
  }
  const program = [typeof command === "string" ? (shell ?? "/bin/sh") : command].flat();
  if (!program[0]) throw new PaddockError("invalid_spec", "The command or its shell names no program");
  const argv = typeof command === "string" ? [...program, ...scriptArguments(command)] : program;
  for (const word of argv) checkWord(word, "An argument of the command");
  return argv;
}
