import { type CreateContext, isBareShell } from "@paddock/core/provider";
import type { Image } from "../images.js";
import type { Params } from "../options.js";
import type { PodPlan } from "./manifest.js";

const ROOT = /^(?:|0|root)(?::(?:0|root))?$/;

/** An exec always has the container's user. So a session that needs root runs as root, and switches to the image's USER. */
export function firstPlan(
  params: Params,
  context: CreateContext,
  image: Image,
  gatewayImage: string | undefined,
): PodPlan {
  const { entrypoint, user = "" } = image;
  const mayHaveEntrypoint = !entrypoint || (entrypoint.length > 0 && !isBareShell(entrypoint));
  const runsAsRoot = context.needsRoot === true && !ROOT.test(user);
  const runsEntrypoint = params.setup.image_startup === "entrypoint" && mayHaveEntrypoint;
  return { name: context.id, image, gatewayImage, runsEntrypoint, runsAsRoot, user: runsAsRoot ? user : undefined };
}
