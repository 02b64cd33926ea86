// For providers whose service can only pull: builds with the user's Docker engine, and pushes to their registry.
import { createRedactor } from "@paddock/core/internal";
import {
  type ImageConfig,
  PaddockError,
  type ServiceParams,
  type SharedParams,
  SharedWork,
  type Waiter,
  type WorkContext,
} from "@paddock/core/provider";
import { dial } from "./engine/containers.js";
import { findLogin } from "./engine/credentials.js";
import { parseImageReference } from "./engine/image-reference.js";
import { connectEngine, type Engine, engineCall, engineError, engineMessage, statusOf } from "./engine/index.js";
import { failureIn, readProgress } from "./engine/progress.js";
import { resolveImage } from "./image/resolve.js";
import { ensureGatewayImage } from "./network/gateway-image.js";

export interface PublishOptions extends Waiter {
  /** Such as `registry.example.com/team/paddock`. Each image gets a tag in it. */
  repository: string;
  /** Such as `linux/amd64`. By default, the engine's own. */
  platform?: string | undefined;
}

export interface PublishedImage {
  /** Its name in the registry. */
  reference: string;
  config: ImageConfig;
}

const pushes = new SharedWork<void>();

function pushError(reference: string, said: string): PaddockError {
  const { registry } = parseImageReference(reference);
  const message = `${reference} could not be pushed: ${said}`;
  return /unauthorized|no basic auth|authentication required|denied/i.test(said)
    ? new PaddockError("auth", `${message}. Run "docker login ${registry}"`)
    : new PaddockError("provider_unavailable", `${message}. Check that the engine reaches ${registry}`);
}

async function pushIfMissing(engine: Engine, local: string, reference: string, work: WorkContext): Promise<void> {
  const { registry, name, version } = parseImageReference(reference);
  const login = await findLogin(registry, engine.hostEnv, work.signal);
  const authconfig = login ?? { serveraddress: registry };
  const lookUp = { path: `/distribution/${reference}/json`, method: "GET", authconfig, statusCodes: { 200: true } };
  // If the look-up fails for another reason than a missing image, the push says why.
  const [found] = await Promise.allSettled([dial(engine, lookUp)]);
  if (found.status === "fulfilled") return;

  const secrets = [login?.password, login?.identitytoken, login?.registrytoken].filter((text) => text !== undefined);
  const redact = createRedactor(secrets);
  work.reportProgress({ kind: "build", message: `${reference}: pushing` });
  await engineCall(`tag ${reference}`, engine.docker.getImage(local).tag({ repo: name, tag: version }));
  try {
    const progress = await engine.docker.getImage(name).push({ tag: version, authconfig, abortSignal: work.signal });
    for await (const message of readProgress(progress)) {
      const failure = failureIn(message);
      if (failure) throw pushError(reference, redact(failure));
    }
  } catch (error) {
    if (statusOf(error) !== undefined) throw pushError(reference, redact(engineMessage(error)));
    throw engineError(error, `push ${reference}`);
  } finally {
    // With this name the image would outlast `paddock gc --images`. Another process may have removed it already.
    await Promise.allSettled([engine.docker.getImage(reference).remove()]);
  }
}

async function push(engine: Engine, local: string, tag: string, options: PublishOptions): Promise<string> {
  const reference = `${options.repository}:${tag}`;
  await pushes.join(reference, options, (work) => pushIfMissing(engine, local, reference, work));
  return reference;
}

type Source = Pick<ServiceParams, "image" | "dockerfile" | "build_context" | "build_args" | "build_target">;

/** Builds a Dockerfile and pushes it. The tag is a hash of the build's inputs, so each content is pushed once. */
export async function publishDockerfile(
  setup: SharedParams["setup"],
  source: Omit<Source, "image">,
  options: PublishOptions,
): Promise<PublishedImage> {
  const engine = await connectEngine();
  const built = await resolveImage(engine, { setup }, options, { ...source, platform: options.platform });
  const { reference: local, image, release } = built;
  const reference = await push(engine, local, parseImageReference(local).version, options).finally(release);
  return { reference, config: image.Config };
}

/** Pulls an image to read its configuration. The result names it by digest if it can, because a tag may have moved. */
export async function describeImage(
  setup: SharedParams["setup"],
  name: string,
  options: Omit<PublishOptions, "repository">,
): Promise<PublishedImage> {
  const source = { image: name, platform: options.platform };
  const { image, release } = await resolveImage(await connectEngine(), { setup }, options, source);
  release();
  const repositoryOf = (reference: string): string =>
    parseImageReference(reference).name.replace(/^(?:docker\.io\/)?(?:library\/)?/, "");
  const pinned = image.RepoDigests?.find((other) => repositoryOf(other) === repositoryOf(name));
  return { reference: pinned ?? name, config: image.Config };
}

/** Builds and pushes the image of `@paddock/network-gateway`. */
export async function publishGatewayImage(options: PublishOptions): Promise<string> {
  const engine = await connectEngine();
  if (options.platform && options.platform !== `linux/${engine.architecture}`) {
    const problem = `The gateway's image can be built only for the engine's own linux/${engine.architecture}`;
    throw new PaddockError("unsupported", `${problem}. Name one for ${options.platform} in PADDOCK_GATEWAY_IMAGE`);
  }
  const id = await ensureGatewayImage(engine, options);
  return push(engine, id, `gateway-${id.slice(-24)}`, options);
}
