import { mkdir, realpath, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "@paddock/core/provider";

/** What `ps` and `gc` need once the owner and its watchdog are both gone. */
export const recordSchema = z.object({ labels: z.record(z.string(), z.string()), killProcessesScript: z.string() });
export type SessionRecord = z.output<typeof recordSchema>;

export interface SessionFolder {
  path: string;
  recordFile: string;
  root: string;
  workspace: string;
  home: string;
  temp: string;
}

/** The real path, so that `pwd` agrees with `workdir`. */
export function parentFolder(): Promise<string> {
  return realpath(tmpdir());
}

export function sessionFolderAt(path: string): SessionFolder {
  const root = join(path, "root");
  return {
    path,
    recordFile: join(path, "session.json"),
    root,
    workspace: join(root, "workspace"),
    home: join(root, "home"),
    temp: join(root, "tmp"),
  };
}

export async function makeSessionFolder(folder: SessionFolder, record: SessionRecord): Promise<void> {
  await mkdir(folder.path, { mode: 0o700 });
  await writeFile(folder.recordFile, JSON.stringify(record));
  await mkdir(folder.root);
  await Promise.all([folder.workspace, folder.home, folder.temp].map((path) => mkdir(path)));
}
