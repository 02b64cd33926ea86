import { type Diagnosis, isPaddockError, messageOf } from "@paddock/core/provider";
import type { ModalParams } from "./options.js";
import { connect } from "./service/client.js";
import { modalCall, unlessMissing } from "./service/errors.js";

/** Creates nothing. */
export async function diagnose(params: ModalParams): Promise<Diagnosis[]> {
  const found: Diagnosis[] = [];
  try {
    const client = await connect(params);
    found.push({ subject: "SDK", status: "ok", detail: `modal ${client.version()}, for ${client.profile.serverUrl}` });
    const app = await modalCall("find the app", unlessMissing(client.apps.fromName(params.app_name)));
    await modalCall("read the environment", client.getImageBuilderVersion());
    const environment = client.environmentName() || "default";
    const detail = `${params.app_name} ${app ? "exists" : "will be created"} in the ${environment} environment`;
    found.push({ subject: "credentials", status: "ok", detail: "Modal accepts them" });
    found.push({ subject: "app", status: "ok", detail });
  } catch (error) {
    const isAuth = isPaddockError(error, "auth");
    const remedy = isAuth
      ? "Make a token with modal token new"
      : "Check server_url, environment_name and the connection";
    found.push({ subject: isAuth ? "credentials" : "service", status: "failed", detail: messageOf(error), remedy });
  }
  return found;
}
