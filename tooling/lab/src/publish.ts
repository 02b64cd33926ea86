import { randomUUID } from "node:crypto";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { IMAGES } from "./image-recipes.js";
import { docker } from "./images.js";
import { run } from "./run.js";
import { REGISTRIES } from "./world.js";

export interface PublishedImage {
  reference: string;
  /** What the image holds in `/marker`. */
  marker: string;
}

/** Pushes a new busybox image and removes the engine's copy, so that its next use has to pull. */
export async function publishImage(dockerHost: string, registry: keyof typeof REGISTRIES): Promise<PublishedImage> {
  const marker = randomUUID();
  const reference = `${REGISTRIES[registry].host}/fixture:${marker}`;
  const directory = await mkdtemp(join(tmpdir(), "paddock-lab-"));
  try {
    const { host, username, password } = REGISTRIES.login;
    const config = { auths: { [host]: { auth: btoa(`${username}:${password}`) } } };
    await writeFile(join(directory, "config.json"), JSON.stringify(config));
    await writeFile(join(directory, "marker"), marker);
    await writeFile(join(directory, "Dockerfile"), `FROM ${IMAGES.busybox}\nCOPY marker /marker\n`);
    const env = { DOCKER_CONFIG: directory, DOCKER_BUILDKIT: "0" };
    await run(docker(dockerHost, "build", "--tag", reference, directory), { env });
    await run(docker(dockerHost, "push", reference), { env });
    await run(docker(dockerHost, "rmi", reference), { env });
    return { reference, marker };
  } finally {
    await rm(directory, { recursive: true });
  }
}
