import protobuf from "protobufjs";
import type { ProgressMessage } from "./progress.js";

/** The part of BuildKit's status that is worth showing. dockerode's own decoder leaves the output in base64. */
const SCHEMA = `syntax = "proto3";
message Status { repeated Step steps = 1; repeated Output outputs = 3; }
message Step { string name = 3; bytes started = 5; bytes completed = 6; }
message Output { bytes data = 4; }`;

interface Status {
  steps: { name: string; started: Uint8Array; completed: Uint8Array }[];
  outputs: { data: Uint8Array }[];
}

let statusType: protobuf.Type | undefined;

function textOf({ id, aux, stream = "" }: ProgressMessage): string {
  if (id !== "moby.buildkit.trace" || typeof aux !== "string") return stream;
  statusType ??= protobuf.parse(SCHEMA).root.lookupType("Status");
  const { steps, outputs } = statusType.decode(Buffer.from(aux, "base64")) as unknown as Status;
  const starting = steps.filter(({ started, completed }) => started.length > 0 && completed.length === 0);
  return [...starting.map(({ name }) => `${name}\n`), Buffer.concat(outputs.map(({ data }) => data))].join("");
}

/** What either builder has to say in one message. */
export function buildLogLines(message: ProgressMessage): string[] {
  return textOf(message)
    .split(/[\r\n]+/)
    .filter((line) => line.trim());
}
