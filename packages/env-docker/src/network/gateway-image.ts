import { isPaddockError, PaddockError } from "@paddock/core/provider";
import { GATEWAY_IMAGE } from "@paddock/network-gateway";
import {
  buildImageFromFiles,
  type Engine,
  engineCall,
  ensureImage,
  type Image,
  type ImageOptions,
  inspectImage,
} from "../engine/index.js";

export const { base: BASE_IMAGE, repository: REPOSITORY } = GATEWAY_IMAGE;

export function namedGatewayImage(engine: Engine): string | undefined {
  return engine.hostEnv.PADDOCK_GATEWAY_IMAGE?.trim() || undefined;
}

/** Pulls and builds nothing. */
export async function findGatewayImage(engine: Engine): Promise<Image | undefined> {
  const named = namedGatewayImage(engine);
  if (named) return inspectImage(engine, named);
  const filters = { reference: [REPOSITORY], label: [GATEWAY_IMAGE.toolsLabel] };
  const [built] = await engineCall("look for the gateway's image", engine.docker.listImages({ filters }));
  return built && inspectImage(engine, built.Id);
}

/** Always uses the engine's own architecture, because an emulated process cannot configure the kernel's firewall. */
export async function ensureGatewayImage(engine: Engine, waiter: Omit<ImageOptions, "platform">): Promise<string> {
  const options = { ...waiter, platform: `linux/${engine.architecture}` };
  const named = namedGatewayImage(engine);
  try {
    const image = named
      ? await ensureImage(engine, named, options)
      : ((await findGatewayImage(engine)) ??
        (await buildImageFromFiles(engine, REPOSITORY, { Dockerfile: GATEWAY_IMAGE.dockerfile }, options)).image);
    if (image.Architecture === engine.architecture) return image.Id;
    throw new PaddockError("unsupported", `${named ?? BASE_IMAGE} is for ${image.Architecture}`);
  } catch (cause) {
    if (!isPaddockError(cause)) throw cause;
    const wayOut = `set PADDOCK_GATEWAY_IMAGE to an image for ${options.platform} that has node, nft, nsenter and ip`;
    const message = `The network gateway has no image: ${cause.message}. Or ${wayOut}`;
    throw new PaddockError(cause.code, message, { cause, retryable: cause.retryable });
  }
}
