import { PaddockError } from "@paddock/core/provider";
import { apiMinorOf, type Engine } from "./engine.js";

/** Docker 23, whose BuildKit is the first to read here-documents by itself. */
const HERE_DOCUMENT_API_MINOR = 42;

const CLASSIC_FLAGS = ["from", "chown", "interval", "timeout", "start-period", "retries"];
const BUILDKIT_ARGUMENT = /\b(?:TARGET|BUILD)(?:PLATFORM|OS|ARCH|VARIANT)\b/;
const WHOLE_CONTEXT = /^[./]*(?:[./]|\*|\$.*)$/;

export interface DockerfileFacts {
  /** The images that it reads, where their names can be told without building. */
  images: { reference: string; platform: string | undefined; isFrontend?: boolean }[];
  /** Counted from 1. */
  hereDocumentLine: number | undefined;
  needsBuildKit: boolean;
  /** Whether a COPY or ADD may take every file at the top of the context. */
  copiesWholeContext: boolean;
}

export async function readDockerfile(text: string): Promise<DockerfileFacts> {
  // Loaded here, since most processes build nothing.
  const { DockerfileParser, From, ModifiableInstruction } = await import("dockerfile-ast");
  const file = DockerfileParser.parse(text);
  const defaults = new Map(
    file.getInitialARGs().map((arg) => [arg.getProperty()?.getName(), arg.getProperty()?.getValue()]),
  );
  const expand = (word: string): string =>
    word.replace(/\$\{(\w+)\}|\$(\w+)/g, (whole, braced, bare) => defaults.get(braced ?? bare) ?? whole);
  const stages = new Set(["scratch", ...file.getFROMs().map((from) => from.getBuildStage()?.toLowerCase())]);
  const earlierStages = new Set<string | undefined>(["scratch"]);
  const facts: DockerfileFacts = {
    images: [],
    hereDocumentLine: undefined,
    needsBuildKit: BUILDKIT_ARGUMENT.test(text),
    copiesWholeContext: false,
  };

  const frontend = file.getDirectives().find((directive) => directive.getName().toLowerCase() === "syntax");
  if (frontend) facts.images.push({ reference: frontend.getValue(), platform: undefined, isFrontend: true });
  for (const instruction of file.getInstructions()) {
    const flags = instruction instanceof ModifiableInstruction ? instruction.getFlags() : [];
    const flag = (name: string): string | undefined =>
      flags.find((it) => it.getName() === name)?.getValue() ?? undefined;
    const isFrom = instruction instanceof From;
    const reference = expand((isFrom ? instruction.getImage() : flag("from")) ?? "");
    const platform = flag("platform") && expand(flag("platform") ?? "");
    const isStage = (isFrom ? earlierStages : stages).has(reference.toLowerCase()) || /^\d*$/.test(reference);
    if (!isStage && !`${reference}${platform}`.includes("$")) facts.images.push({ reference, platform });
    if (isFrom) earlierStages.add(instruction.getBuildStage()?.toLowerCase());
    if (hasHereDocument(instruction.getKeyword(), instruction.getArgumentsContent() ?? "")) {
      facts.hereDocumentLine ??= instruction.getRange().start.line + 1;
    }
    facts.needsBuildKit ||= flags.some((it) => !CLASSIC_FLAGS.includes(it.getName()));
    if (["COPY", "ADD"].includes(instruction.getKeyword()) && !flag("from")) {
      const sources = instruction.getArguments().slice(0, -1);
      facts.copiesWholeContext ||= sources.some((word) => WHOLE_CONTEXT.test(word.getValue().replace(/[[",]/g, "")));
    }
  }
  facts.needsBuildKit ||= frontend !== undefined || facts.hereDocumentLine !== undefined;
  return facts;
}

function hasHereDocument(keyword: string, text: string): boolean {
  const unquoted = text.replace(/\\.|'[^']*'|"(?:\\.|[^"\\])*"|\$\(\(.*?\)\)/gs, "_");
  return ["RUN", "COPY", "ADD", "ONBUILD"].includes(keyword) && /(?<!<)<<-?[ \t]*[^<\s]/.test(unquoted);
}

export function readsHereDocuments({ product, version, apiVersion }: Engine): boolean {
  return product === "Podman" ? Number.parseInt(version, 10) >= 5 : apiMinorOf(apiVersion) >= HERE_DOCUMENT_API_MINOR;
}

/** An older builder takes `cat <<EOF > file` as a whole command, and leaves the file empty. */
export function refuseUnreadSyntax(engine: Engine, { images, hereDocumentLine }: DockerfileFacts, name: string): void {
  if (hereDocumentLine === undefined || readsHereDocuments(engine)) return;
  const isDocker = engine.product === "Docker";
  if (isDocker && images.some((image) => image.isFrontend)) return;
  const wayOut = isDocker
    ? 'Use Docker 23 or later, or make "# syntax=docker/dockerfile:1" its first line'
    : "Use Podman 5";
  const fault = `${engine.product} ${engine.version} cannot build a here-document (<<)`;
  throw new PaddockError("unsupported", `${name}, line ${hereDocumentLine}: ${fault}. ${wayOut}`);
}
