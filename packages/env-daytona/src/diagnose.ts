import { type Diagnosis, isPaddockError, messageOf } from "@paddock/core/provider";
import { Client } from "./client.js";
import type { DaytonaParams } from "./options.js";

const REQUEST_TIMEOUT_SECONDS = 10;

/** One read, which creates nothing. */
export async function diagnose(params: DaytonaParams): Promise<Diagnosis[]> {
  try {
    const client = new Client({ ...params, operation_timeout: REQUEST_TIMEOUT_SECONDS });
    await client.call("list its sandboxes", () => client.sdk.list({ limit: 1 }).next(), { maxUnansweredTries: 1 });
    return [
      { subject: "service", status: "ok", detail: `${client.apiUrl} answers` },
      { subject: "credentials", status: "ok", detail: `It accepts ${client.credentials}` },
    ];
  } catch (error) {
    const [subject, remedy] = isPaddockError(error, "auth")
      ? ["credentials", "Create a key in Daytona's dashboard, and export it as DAYTONA_API_KEY"]
      : ["service", "Check DAYTONA_API_URL or api_url, and this machine's network"];
    return [{ subject, status: "failed", detail: messageOf(error), remedy }];
  }
}
