import { hostname } from "node:os";
import { ownerId } from "./owner.js";

/** Times are milliseconds since the epoch. Keys and values keep to the narrowest rules, those of Kubernetes. */
export const LABELS = {
  managed: "paddock.managed",
  session: "paddock.session",
  owner: "paddock.owner",
  host: "paddock.host",
  createdAt: "paddock.created-at",
  expiresAt: "paddock.expires-at",
  kept: "paddock.kept",
} as const;

/** For something that belongs to this process and to no one session, such as a helper that all of them use. */
export function ownerLabels(): Record<string, string> {
  const host = hostname()
    .replace(/[^A-Za-z0-9.-]/g, "-")
    .slice(0, 63)
    .replace(/^[.-]+|[.-]+$/g, "");
  return {
    [LABELS.managed]: "true",
    [LABELS.owner]: ownerId(),
    [LABELS.host]: host,
    [LABELS.createdAt]: String(Date.now()),
  };
}

export function sessionLabels(sessionId: string, expiresAtMs: number, isKept: boolean): Record<string, string> {
  return {
    ...ownerLabels(),
    [LABELS.session]: sessionId,
    [LABELS.expiresAt]: String(expiresAtMs),
    ...(isKept && { [LABELS.kept]: "true" }),
  };
}
