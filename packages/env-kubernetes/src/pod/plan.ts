import { type CreateContext, isBareShell } from "@paddock/core/provider";
import { entrypointOf, type Image } from "../images.js";
import type { Params } from "../options.js";
import type { PodPlan } from "./manifest.js";

export type MainPlan = Omit<PodPlan, "name" | "gatewayImage">;

const ROOT = /^(?:|0|root)(?::(?:0|root))?$/;

/** An exec always has the container's user. So a session that needs root runs as root, and switches to the image's USER. */
export function firstPlan(params: Params, context: CreateContext, image: Image): MainPlan {
  const [entrypoint, user] = [image.config && entrypointOf(image.config), image.config?.User ?? ""];
  const mayHaveEntrypoint = !entrypoint || (entrypoint.length > 0 && !isBareShell(entrypoint));
  const runsAsRoot = context.needsRoot === true && !ROOT.test(user);
  const runsEntrypoint = params.setup.image_startup === "entrypoint" && mayHaveEntrypoint;
  return { image, runsEntrypoint, runsAsRoot, user: runsAsRoot ? user : undefined };
}
