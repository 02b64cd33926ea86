import { readFile } from "node:fs/promises";
import { PaddockError } from "@paddock/core/provider";
import type { Flag, Instruction } from "dockerfile-ast";

export const BUILD_ELSEWHERE = "build the image with Docker, push it, and name it in setup.image";

/** They say nothing about a session on any provider, and Modal's builder does not know them all. */
const WITHOUT_EFFECT = ["EXPOSE", "LABEL", "MAINTAINER", "HEALTHCHECK", "STOPSIGNAL"];
const BUILT = ["FROM", "RUN", "COPY", "ENV", "ARG", "WORKDIR", "SHELL", "CMD", "ENTRYPOINT"];
const KNOWN_FLAG = /^(?:COPY --from=.|FROM --platform=linux\/amd64$)/;

export interface Dockerfile {
  lines: string[];
  readsContext: boolean;
}

function flagsOf(instruction: Instruction): string[] {
  const flags = (instruction as { getFlags?(): Flag[] }).getFlags?.() ?? [];
  return flags.map((flag) => `${instruction.getKeyword()} --${flag.getName()}=${flag.getValue()}`);
}

/** What Modal's builder would skip or do differently, if there is anything. */
function faultIn(instruction: Instruction): string | undefined {
  const keyword = instruction.getKeyword();
  const text = instruction.getArgumentsContent() ?? "";
  if (keyword === "USER") {
    return /^(?:root|0)(?::(?:root|0))?$/.test(text) ? undefined : "ignores USER, and would run every step as root";
  }
  if (keyword === "ADD") return "has no full ADD. COPY takes a file, and RUN can fetch or unpack one";
  if (!BUILT.includes(keyword)) return `has no ${JSON.stringify(keyword)}`;
  const flag = flagsOf(instruction).find((candidate) => !KNOWN_FLAG.test(candidate));
  if (flag) return `is not known to honour ${JSON.stringify(flag)}`;
  const unquoted = text.replace(/\\.|'[^']*'|"(?:\\.|[^"\\])*"|\$\(\(.*?\)\)/gs, "_");
  return /(?<!<)<<-?[ \t]*[A-Za-z_]/.test(unquoted) ? "is not known to read a here-document (<<)" : undefined;
}

/** Refuses what Modal, which has a builder of its own, would not build as Docker does. */
export async function readDockerfile(path: string): Promise<Dockerfile> {
  const { DockerfileParser } = await import("dockerfile-ast");
  // The decoder drops a byte order mark.
  const lines = new TextDecoder().decode(await readFile(path)).split(/\r?\n/);
  const file = DockerfileParser.parse(lines.join("\n"));
  const refuse = (line: number, fault: string): never => {
    const message = `${path}, line ${line + 1}: Modal's builder ${fault}. Change that, or ${BUILD_ELSEWHERE}`;
    throw new PaddockError("unsupported", message);
  };
  if (file.getEscapeCharacter() !== "\\") refuse(0, "is not known to read the escape directive");
  if (file.getFROMs().length === 0) throw new PaddockError("invalid_spec", `${path} has no FROM`);
  for (const instruction of file.getInstructions()) {
    const { start, end } = instruction.getRange();
    const hasEffect = !WITHOUT_EFFECT.includes(instruction.getKeyword());
    const fault = hasEffect ? faultIn(instruction) : undefined;
    if (fault) refuse(start.line, fault);
    if (!hasEffect || instruction.getKeyword() === "USER") lines.fill("", start.line, end.line + 1);
  }
  return { lines, readsContext: file.getCOPYs().some((copy) => !copy.getFromFlag()) };
}
