import { styleText } from "node:util";

/** For stderr. Node's own test honours `NO_COLOR`, `FORCE_COLOR` and `TERM`. */
export function colour(name: "green" | "yellow" | "red" | "cyan" | "dim" | "bold", text: string): string {
  return process.stderr.isTTY && process.stderr.hasColors() ? styleText(name, text, { validateStream: false }) : text;
}
