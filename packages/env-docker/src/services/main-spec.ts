import { MAIN_SERVICE, serviceConfigOf } from "@paddock/core/provider";
import type { Image } from "../engine/index.js";
import type { DockerParams, DockerSpec } from "../options.js";

/** Folds `services.main` into the provider's own options, which win where both say something. */
export function withMainService(spec: DockerSpec): DockerSpec {
  const { params } = spec;
  const main = params.setup.services?.[MAIN_SERVICE];
  if (!main) return spec;
  const folded = {
    user: params.user === undefined || params.user === "" ? main.user : params.user,
    command: params.command?.length ? params.command : main.command,
    platform: params.platform || main.platform,
    pids_limit: params.pids_limit ?? main.pids_limit,
    shm_size: params.shm_size ?? (main.shm_size_mb === undefined ? undefined : `${main.shm_size_mb}m`),
    cap_add: [...params.cap_add, ...(main.cap_add ?? []), ...(main.privileged ? ["ALL"] : [])],
    devices: [...params.devices, ...(main.devices ?? [])],
  };
  return { ...spec, params: { ...params, ...folded } };
}

/** What decides how main starts. Its own entry point and health check hold even if the image's are not wanted. */
export function mainStartOf(
  params: DockerParams,
  image: Image,
): { params: DockerParams; image: Image; workdir?: string } {
  const { setup } = params;
  const main = setup.services?.[MAIN_SERVICE];
  if (!main) return { params, image };
  const usesImage = setup.image_startup !== "none";
  const own = { ...(!usesImage && { entrypoint: [], healthcheck: false as const }), ...main };
  return {
    params: usesImage ? params : { ...params, setup: { ...setup, image_startup: "entrypoint" } },
    image: {
      ...image,
      Config: { ...serviceConfigOf(image.Config, own), ...(main.workdir && { WorkingDir: main.workdir }) },
    },
    workdir: main.workdir,
  };
}
