import type { OwnedResource } from "@paddock/core";
import { printTable } from "./print.js";

export type ListedResource = OwnedResource & { env: string };

export function printResources(resources: readonly ListedResource[]): void {
  const timeOf = (time: string | null): string => time?.replace(/\.\d+Z$/, "Z") ?? "-";
  printTable(
    ["ENV", "KIND", "NAME", "STATE", "OWNER", "CREATED", "EXPIRES"],
    resources.map(({ env, kind, name, state, ownerPid, ownerHost, createdAt, expiresAt }) => {
      const owner = ownerPid === null ? "-" : [ownerPid, ownerHost].filter(Boolean).join("@");
      return [env, kind, name, state, owner, timeOf(createdAt), timeOf(expiresAt)];
    }),
  );
}
