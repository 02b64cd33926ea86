import { LABELS, type ProviderResource } from "@paddock/core/provider";
import type Docker from "dockerode";
import { statusOf, unlessMissing } from "../engine/errors.js";

/** Containers inherit an image's labels. Under this prefix, a snapshot's say nothing about who owns a fork. */
const PREFIX = "paddock.snapshot.";
/** An image that a user builds on a snapshot inherits its labels, but not its comment. */
export const SNAPSHOT_COMMENT = "Paddock snapshot";

export function storedLabel(label: string): string {
  return `${PREFIX}${label}`;
}

export function isSnapshot(image: Docker.ImageInspectInfo): boolean {
  return image.Comment === SNAPSHOT_COMMENT;
}

/** `label` is one of the snapshot's own, with or without `=value`. Forks' snapshots come before their parents. */
export async function listSnapshots(docker: Docker, label: string): Promise<ProviderResource[]> {
  const listed = await docker.listImages({ all: true, filters: { label: [storedLabel(label)] } });
  const images = await Promise.all(listed.map(({ Id }) => unlessMissing(docker.getImage(Id).inspect())));
  return images
    .filter((image) => image !== undefined)
    .filter(isSnapshot)
    .sort((a, b) => Date.parse(b.Created) - Date.parse(a.Created))
    .map(({ Id, RepoTags, Config }) => {
      const stored = Object.entries(Config.Labels).filter(([key, value]) => key.startsWith(PREFIX) && value);
      const labels = Object.fromEntries(stored.map(([key, value]) => [key.slice(PREFIX.length), value]));
      // With no name it has been removed, and only waits for its last fork.
      if (!RepoTags?.length) delete labels[LABELS.kept];
      return { kind: "snapshot", id: Id, name: RepoTags?.[0]?.replace(/:latest$/, "") ?? Id, labels };
    });
}

/** Deletes a removed snapshot that nothing uses any more, and then those that waited for it. False if it stays. */
export async function pruneSnapshot(docker: Docker, imageId: string): Promise<boolean> {
  const image = await unlessMissing(docker.getImage(imageId).inspect());
  if (!image) return true;
  if (!isSnapshot(image) || image.RepoTags?.length) return false;
  try {
    await unlessMissing(docker.getImage(imageId).remove({ noprune: true }));
  } catch (error) {
    if (statusOf(error) === 409) return false;
    // Of two forks that close at once, the slower is told of a server error.
    if (await unlessMissing(docker.getImage(imageId).inspect())) throw error;
  }
  if (image.Parent) await pruneSnapshot(docker, image.Parent);
  return true;
}

/** Takes away the name at once. The engine holds the files until the last fork has gone; false until then. */
export async function removeSnapshot(
  docker: Docker,
  { id, name }: Pick<ProviderResource, "id" | "name">,
): Promise<boolean> {
  const image = await unlessMissing(docker.getImage(id).inspect());
  if (!image) return true;
  if (name !== id) await unlessMissing(docker.getImage(name).remove({ force: true, noprune: true }));
  const isGone = await pruneSnapshot(docker, id);
  if (isGone && image.Parent) await pruneSnapshot(docker, image.Parent);
  return isGone;
}
