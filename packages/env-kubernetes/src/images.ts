import {
  type ImageConfig,
  MAIN_SERVICE,
  messageOf,
  PaddockError,
  paramError,
  type Waiter,
} from "@paddock/core/provider";
import { GATEWAY_IMAGE } from "@paddock/network-gateway";
import { startsWithGateway } from "./network/containers.js";
import type { Params, Spec } from "./options.js";
import { isGroup, platformOf, sideServicesOf } from "./services/params.js";

/** Only those who build need the Docker provider installed. */
function loadPublisher(): Promise<typeof import("@paddock/env-docker/publish")> {
  return import("@paddock/env-docker/publish").catch((cause: unknown) => {
    const message = `Dockerfiles and services need @paddock/env-docker. Install it beside this provider: ${messageOf(cause)}`;
    throw new PaddockError("provider_unavailable", message, { cause, retryable: false });
  });
}

export interface Image {
  reference: string;
  /** The API shows nothing of it, so it is known only for an image that the Docker engine has seen. */
  config?: ImageConfig;
}

export const entrypointOf = ({ Entrypoint }: ImageConfig): string[] => [Entrypoint ?? []].flat();

export async function resolveImage(params: Params, waiter: Waiter, service = MAIN_SERVICE): Promise<Image> {
  const { setup, registry } = params;
  const { image, ...source } = { ...setup.services?.[service], ...(service === MAIN_SERVICE && setup) };
  const options = { platform: platformOf(params), signal: waiter.signal, reportProgress: waiter.reportProgress };
  if (image)
    return isGroup(params) ? (await loadPublisher()).describeImage(setup, image, options) : { reference: image };
  if (!source.dockerfile || !registry) {
    const hint = 'Set it or setup.dockerfile, as in {"setup": {"image": "python:3.13-slim"}}';
    throw paramError("invalid_spec", "setup.image", "kubernetes needs an image", hint);
  }
  return (await loadPublisher()).publishDockerfile(setup, source, { ...options, repository: registry });
}

export function gatewayImageOf(params: Params): string | undefined {
  return params.gateway_image ?? (process.env.PADDOCK_GATEWAY_IMAGE?.trim() || undefined);
}

export async function resolveGatewayImage(
  params: Params,
  role: "sidecar" | "carrier",
  waiter: Waiter,
): Promise<string> {
  const { registry, platform } = params;
  const named = gatewayImageOf(params);
  if (named || role === "carrier") return named ?? GATEWAY_IMAGE.base;
  if (!registry) throw paramError("unsupported", "gateway_image", "a network policy needs it", "Set it, or registry");
  const { signal, reportProgress } = waiter;
  return (await loadPublisher()).publishGatewayImage({ repository: registry, platform, signal, reportProgress });
}

export async function prepareImages(spec: Spec, waiter: Waiter): Promise<void> {
  const { params } = spec;
  if (params.setup.dockerfile || params.setup.image) await resolveImage(params, waiter);
  for (const [name] of sideServicesOf(params)) await resolveImage(params, waiter, name);
  if (startsWithGateway(spec)) await resolveGatewayImage(spec.params, "sidecar", waiter);
}
