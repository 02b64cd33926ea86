import { createReadStream } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, PaddockError } from "@paddock/core";
import { type AttemptResult, FORMAT_VERSION, type RunRecord } from "./records.js";
import { RECORD_FILE, RESULTS_FILE } from "./run-folder.js";

export async function readRunRecord(outputDir: string): Promise<RunRecord> {
  try {
    const record: RunRecord = JSON.parse(await readFile(join(outputDir, RECORD_FILE), "utf8"));
    if (record.formatVersion === FORMAT_VERSION) return record;
    throw new Error(`its format is version ${record.formatVersion}, and this Paddock reads ${FORMAT_VERSION}`);
  } catch (error) {
    throw new PaddockError("invalid_spec", `Cannot read the run in ${outputDir}: ${messageOf(error)}`, {
      cause: error,
    });
  }
}

/** Streams a run's results. A last line with no end is one that is being written, and is left out. */
export async function* readResults(outputDir: string): AsyncGenerator<AttemptResult> {
  await readRunRecord(outputDir);
  let unfinished = "";
  for await (const text of createReadStream(join(outputDir, RESULTS_FILE), "utf8")) {
    const lines = (unfinished + text).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
}
