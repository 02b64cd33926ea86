import { raceAbort, settlesWithin } from "@paddock/core/provider";
import { createInvalidRequestResponse, createJSONRPCNotification } from "json-rpc-2.0";
import { reportFailure } from "../exit-codes.js";
import { Calls } from "./calls.js";
import type { ServerEvent } from "./protocol/values.js";
import { readLines } from "./read-lines.js";
import { createRpcServer } from "./rpc-server.js";

const PARENT_CHECK_MS = 500;
const FLUSH_GRACE_MS = 2000;
/** Past this, the client is not reading, and a build's output is dropped instead of filling the memory. */
const MAX_BACKLOG_BYTES = 16 * 2 ** 20;

/** The input stays open after the parent's death if one of its forked children holds the pipe. */
function parentDeath(): Promise<void> {
  const parent = process.ppid;
  return new Promise((resolve) => setInterval(() => process.ppid !== parent && resolve(), PARENT_CHECK_MS).unref());
}

/** Answers requests until the input ends, the parent dies or the signal aborts, and then closes all that they made. */
export async function serve(version: string, signal: AbortSignal): Promise<void> {
  const { stdout, stderr } = process;
  const write = stdout.write.bind(stdout);
  // What a provider prints would corrupt the messages.
  stdout.write = stderr.write.bind(stderr);
  const send = (message: object | null): void => void (message && write(`${JSON.stringify(message)}\n`));
  const sendEvent = (event: ServerEvent): void => {
    const isDispensable = event.kind === "pull" || event.kind === "build";
    if (!isDispensable || stdout.writableLength < MAX_BACKLOG_BYTES) send(createJSONRPCNotification("event", event));
  };
  const calls = new Calls();
  const server = createRpcServer(version, calls, sendEvent);
  let isEnding = false;
  const onLine = (line: string): void => {
    // The library rejects, instead of answering, for a null in a batch.
    if (!isEnding) server.receiveJSON(line).then(send, () => send(createInvalidRequestResponse({})));
  };
  try {
    await raceAbort(Promise.race([readLines(process.stdin, onLine), parentDeath()]), signal);
  } finally {
    isEnding = true;
    await Promise.all(calls.ids.map((id) => calls.release(id).catch(reportFailure)));
    // The last answers are written a few promise steps after their calls end.
    await new Promise(setImmediate);
    await settlesWithin(new Promise((done) => write("", done)), FLUSH_GRACE_MS);
  }
}
