import { randomBytes } from "node:crypto";
import { appendFileSync, ftruncateSync } from "node:fs";
import { type FileHandle, mkdir, open, readdir, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { messageOf, PaddockError } from "@paddock/core";
import type { AttemptResult, RunRecord, RunSummary } from "./records.js";

export const RECORD_FILE = "run.json";
export const RESULTS_FILE = "results.jsonl";

export function defaultOutputDir(): string {
  const time = new Date().toISOString().slice(0, 19).replaceAll(":", "-");
  return join("paddock-runs", `${time}-${randomBytes(2).toString("hex")}`);
}

export function logDirOf(task: string, attempt: number): string {
  return `tasks/${task}/${attempt}`;
}

function toJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

export class RunFolder {
  #resultBytes = 0;

  private constructor(
    readonly dir: string,
    private readonly results: FileHandle,
  ) {}

  /** Never writes among files that exist. Of two runs that start at once, only one creates the record. */
  static async create(outputDir: string, record: RunRecord): Promise<RunFolder> {
    const dir = resolve(outputDir);
    try {
      await mkdir(dir, { recursive: true });
      const names = (await readdir(dir)).filter((name) => !name.startsWith("."));
      if (names.length > 0) throw new Error(names.includes(RECORD_FILE) ? "it holds another run" : "it is not empty");
      await writeFile(join(dir, RECORD_FILE), toJson(record), { flag: "wx" });
      return new RunFolder(dir, await open(join(dir, RESULTS_FILE), "ax"));
    } catch (error) {
      const message = `Cannot write the run to ${dir}: ${messageOf(error)}. Name a new or empty folder with --output`;
      throw new PaddockError("invalid_spec", message, { cause: error });
    }
  }

  /** The write is synchronous, so lines never interleave. A line that did not fit is taken back. */
  async append(result: AttemptResult): Promise<void> {
    const line = Buffer.from(`${JSON.stringify(result)}\n`);
    await this.#writing(RESULTS_FILE, async () => {
      try {
        appendFileSync(this.results.fd, line);
      } catch (error) {
        ftruncateSync(this.results.fd, this.#resultBytes);
        throw error;
      }
      this.#resultBytes += line.length;
      await this.results.datasync();
    });
  }

  writeSummary(summary: RunSummary): Promise<void> {
    return this.#writing("summary.json", () => writeFile(join(this.dir, "summary.json"), toJson(summary)));
  }

  close(): Promise<void> {
    return this.results.close();
  }

  async #writing(name: string, write: () => Promise<void>): Promise<void> {
    await write().catch((error: unknown) => {
      const message = `Cannot write ${join(this.dir, name)}: ${messageOf(error)}. The earlier results are intact`;
      throw new PaddockError("io_error", message, { cause: error });
    });
  }
}
