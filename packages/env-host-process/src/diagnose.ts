import { access, constants } from "node:fs/promises";
import { tmpdir } from "node:os";
import { type Diagnosis, messageOf } from "@paddock/core/provider";

async function diagnosePath(subject: string, path: string, mode: number, remedy: string): Promise<Diagnosis> {
  return access(path, mode).then(
    () => ({ subject, status: "ok", detail: path }),
    (error: unknown) => ({ subject, status: "failed", detail: messageOf(error), remedy }),
  );
}

export async function diagnose(): Promise<Diagnosis[]> {
  return [
    await diagnosePath("shell", "/bin/sh", constants.X_OK, "Use Linux or macOS; on Windows, WSL"),
    await diagnosePath("temporary folder", tmpdir(), constants.W_OK, "Set TMPDIR to a folder that you can write"),
    {
      subject: "isolation",
      status: "missing",
      detail: "Commands run as you, with your files and your network, and with no limits",
      remedy: "For untrusted tasks, install @paddock/env-docker and pass --env docker",
    },
  ];
}
