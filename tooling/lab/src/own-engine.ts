import { spawnSync } from "node:child_process";
import type { Engine } from "./describe.js";
import { IMAGE_NAMES, IMAGES, type ImageName, RECIPES } from "./image-recipes.js";

function dockerfile(name: ImageName): string {
  const { packages, setup, settings } = RECIPES[name];
  if (packages.length === 0) return ["FROM busybox:stable", ...settings].join("\n");
  const install = `apt-get update && apt-get install --yes --no-install-recommends ${packages.join(" ")}`;
  const steps = [install, ...setup].map((command) => `RUN ${command}`);
  return ["FROM node:20-bookworm-slim", "ENTRYPOINT []", ...steps, ...settings].join("\n");
}

/** Builds the test images, from public base images, on whichever engine the caller's docker CLI uses. */
export function buildOwnImages(): void {
  for (const name of IMAGE_NAMES) {
    const { status, error } = spawnSync("docker", ["build", "--tag", IMAGES[name], "-"], {
      input: dockerfile(name),
      stdio: ["pipe", "inherit", "inherit"],
    });
    if (status !== 0) throw new Error(`Could not build ${IMAGES[name]}: ${error?.message ?? "see above"}.`);
  }
}

function askDocker(...args: string[]): string | undefined {
  const { status, stdout } = spawnSync("docker", args, { encoding: "utf8", timeout: 60_000 });
  return status === 0 ? stdout.trim() : undefined;
}

/** The engine that the caller's docker CLI uses, or why it cannot serve. */
export function describeOwnEngine(): Engine | string {
  if (askDocker("version") === undefined) return 'your own engine does not answer "docker version".';
  if (askDocker("image", "inspect", ...Object.values(IMAGES)) === undefined) {
    return 'your own engine lacks the test images. Run "node tooling/lab/dist/cli.js images".';
  }
  const dockerHost =
    process.env.DOCKER_HOST || askDocker("context", "inspect", "--format", "{{.Endpoints.docker.Host}}");
  if (!dockerHost) return "the docker CLI names no current context. Set DOCKER_HOST.";
  // Naming a remote context's host would lose the context's certificates.
  const address: Engine["env"] = dockerHost.startsWith("unix://") ? { DOCKER_HOST: dockerHost } : {};
  return { dockerHost, env: { ...address, PADDOCK_GATEWAY_IMAGE: IMAGES.gateway }, images: IMAGES };
}
