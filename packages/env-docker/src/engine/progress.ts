import { createInterface } from "node:readline";

/** One line of what a pull or a build answers. Either can fail in the middle of a 200. */
export interface ProgressMessage {
  id?: string;
  status?: string;
  progressDetail?: { current?: number; total?: number };
  stream?: string;
  aux?: unknown;
  error?: string;
  errorDetail?: { message?: string };
}

export async function* readProgress(input: NodeJS.ReadableStream): AsyncGenerator<ProgressMessage> {
  // The loop throws a failure of the input. This is for one that comes when the loop is over, as the connection is cut.
  const lines = createInterface({ input: input.on("error", () => {}) }).on("error", () => {});
  for await (const line of lines) {
    if (line.trim()) yield JSON.parse(line) as ProgressMessage;
  }
}

export function failureIn(message: ProgressMessage): string | undefined {
  return message.errorDetail?.message ?? message.error;
}
