import { type Healthcheck, messageOf, PaddockError, paramError, type Waiter } from "@paddock/core/provider";
import { GATEWAY_IMAGE } from "@paddock/network-gateway";
import { startsWithGateway } from "./network/containers.js";
import type { Params, Spec } from "./options.js";

/** Only those who build need the Docker provider installed. */
function loadPublisher(): Promise<typeof import("@paddock/env-docker/publish")> {
  return import("@paddock/env-docker/publish").catch((cause: unknown) => {
    const message = `Building an image needs @paddock/env-docker. Install it beside this provider: ${messageOf(cause)}`;
    throw new PaddockError("provider_unavailable", message, { cause, retryable: false });
  });
}

/** The API shows nothing of an image's configuration, so only that of a built one is known. */
export interface Image {
  reference: string;
  entrypoint?: string[];
  user?: string;
  healthcheck?: Healthcheck | undefined;
}

export async function resolveImage({ setup, registry, platform }: Params, waiter: Waiter): Promise<Image> {
  if (setup.image) return { reference: setup.image };
  if (!setup.dockerfile || !registry) {
    const hint = 'Set it or setup.dockerfile, as in {"setup": {"image": "python:3.13-slim"}}';
    throw paramError("invalid_spec", "setup.image", "kubernetes needs an image", hint);
  }
  const { signal, reportProgress } = waiter;
  return (await loadPublisher()).publishDockerfile(setup, { repository: registry, platform, signal, reportProgress });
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
  if (spec.params.setup.dockerfile) await resolveImage(spec.params, waiter);
  if (startsWithGateway(spec)) await resolveGatewayImage(spec.params, "sidecar", waiter);
}
