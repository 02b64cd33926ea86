import { type CreateContext, PaddockError } from "@paddock/core/provider";
import type { App, ModalClient } from "modal";
import { modalCall } from "../service/errors.js";

const SUCCESS = 1;
const FAILURE = 2;
const POLL_SECONDS = 55;
const MAX_QUOTED_LOG_LENGTH = 2000;
const NO_SUCH_IMAGE = /manifest unknown|not found|access to the resource is denied|unauthorized/i;

type Request = Parameters<ModalClient["cpClient"]["imageGetOrCreate"]>[0];

export interface Builder extends Pick<CreateContext, "signal" | "reportProgress"> {
  client: ModalClient;
  app: App;
}

export interface BuiltImage {
  imageId: string;
  /** Undefined where Modal does not say. */
  entrypoint: string[] | undefined;
}

/** The SDK's `Image.build` takes no context and no signal and drops the log, so this makes its two calls itself. */
async function build(builder: Builder, name: string, image: Request["image"], isPull: boolean): Promise<BuiltImage> {
  const { client, app, signal, reportProgress } = builder;
  const builderVersion = await client.getImageBuilderVersion(app.environmentName);
  const request = { appId: app.appId, image, builderVersion };
  let { imageId, result, metadata } = await client.cpClient.imageGetOrCreate(request, { signal });
  let lastEntryId = "";
  let log = "";
  while (!result?.status) {
    const updates = client.cpClient.imageJoinStreaming({ imageId, lastEntryId, timeout: POLL_SECONDS }, { signal });
    for await (const update of updates) {
      lastEntryId = update.entryId || lastEntryId;
      const text = update.taskLogs.map(({ data }) => data).join("");
      log = (log + text).slice(-MAX_QUOTED_LOG_LENGTH);
      for (const message of text.match(/[^\r\n]+/g) ?? []) reportProgress({ kind: isPull ? "pull" : "build", message });
      if (update.result?.status) ({ result, metadata } = update);
    }
  }
  if (result.status === SUCCESS) return { imageId, entrypoint: metadata?.entrypoint };
  const said = `${log}${result.exception}`.trim();
  const message = `Modal could not ${isPull ? "pull" : "build"} ${name}: ${JSON.stringify(said)}`;
  if (isPull && NO_SUCH_IMAGE.test(said)) {
    throw new PaddockError("image_not_found", `${message}. Check the name, or set registry_secret if it is private`);
  }
  throw new PaddockError("build_failed", message, { retryable: result.status !== FAILURE });
}

export function buildImage(builder: Builder, name: string, image: Request["image"]): Promise<BuiltImage> {
  return modalCall(`build ${name}`, build(builder, name, image, false), "build_failed");
}

export function pullImage(builder: Builder, name: string, image: Request["image"]): Promise<BuiltImage> {
  return modalCall(`pull ${name}`, build(builder, name, image, true), "image_not_found");
}
