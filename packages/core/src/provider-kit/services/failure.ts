import { withDeadline } from "../../async.js";
import type { DriverService } from "../../contract/driver.js";
import { messageOf, PaddockError, toPaddockError } from "../../errors.js";

const SHOWN_LOG_BYTES = 2000;
const LOG_DEADLINE_MS = 5000;

async function describeLog(service: Pick<DriverService, "readLog">): Promise<string> {
  const late = (): Error => new Error("the engine did not answer");
  try {
    const text = Buffer.from(await withDeadline(service.readLog(SHOWN_LOG_BYTES), LOG_DEADLINE_MS, late)).toString();
    return text.trim() ? `. Its log ends with: ${JSON.stringify(text.trim())}` : ". Its log is empty";
  } catch (error) {
    return `. Its log could not be read: ${messageOf(error)}`;
  }
}

/** Names the service in an error, and adds the end of its log if its program has run. */
export async function serviceFailure(
  name: string,
  cause: unknown,
  started?: Pick<DriverService, "readLog">,
): Promise<PaddockError> {
  const error = toPaddockError(cause, "open_failed", "it did not start");
  const message = `The service ${name} failed: ${error.message}${started ? await describeLog(started) : ""}`;
  return new PaddockError(error.code, message, { ...error, cause, service: name });
}
