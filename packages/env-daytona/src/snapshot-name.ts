import { LABELS } from "@paddock/core/provider";

const NAME = /^paddock-snapshot-[0-9a-f]+_([^_]+)_(\d+)_(\d+|kept)_([^_]*)$/;

/** Daytona's snapshots have no labels, so the name carries what `ps` and `gc` need. */
export function snapshotName(name: string, labels: Record<string, string>): string {
  const ending = labels[LABELS.kept] ? "kept" : labels[LABELS.expiresAt];
  return [name, labels[LABELS.owner], labels[LABELS.createdAt], ending, labels[LABELS.host]].join("_");
}

/** Undefined for a snapshot that Paddock did not take. */
export function labelsOfSnapshot(name: string): Record<string, string> | undefined {
  const [, owner, createdAt = "", ending = "", host = ""] = NAME.exec(name) ?? [];
  if (!owner) return undefined;
  return {
    [LABELS.managed]: "true",
    [LABELS.owner]: owner,
    [LABELS.host]: host,
    [LABELS.createdAt]: createdAt,
    ...(ending === "kept" ? { [LABELS.kept]: "true" } : { [LABELS.expiresAt]: ending }),
  };
}
