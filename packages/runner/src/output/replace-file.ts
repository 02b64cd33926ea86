import { open, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";

/** After a kill or a full disk, the file is the old one or the new one. The run's lock keeps other writers out. */
export async function replaceFile(path: string, content: string | AsyncIterable<string>): Promise<void> {
  const draftPath = join(dirname(path), `.${basename(path)}.draft`);
  try {
    await using draft = await open(draftPath, "w");
    await writeFile(draft, content);
    await draft.datasync();
    await rename(draftPath, path);
  } catch (error) {
    await rm(draftPath, { force: true });
    throw error;
  }
}

export function replaceJson(path: string, value: unknown): Promise<void> {
  return replaceFile(path, `${JSON.stringify(value, null, 2)}\n`);
}
