import { connect, type Socket } from "node:net";
import { cut } from "../cut.js";
import type { Destination } from "../protocol.js";
import { type NameCheck, Refusal } from "./input.js";
import { Inspector } from "./inspector.js";

const HOLD_DEADLINE_MS = 30_000;
const KEEP_ALIVE_PROBE_MS = 60_000;

export interface RelaySettings {
  checkName: NameCheck;
  onRefusal(refusal: Refusal): void;
  holdDeadlineMs?: number;
}

/** Carries one connection to where it was going, for as long as it asks for allowed names only. */
export function relay(client: Socket, { address, port }: Destination, settings: RelaySettings): void {
  const { checkName, onRefusal, holdDeadlineMs = HOLD_DEADLINE_MS } = settings;
  const inspector = new Inspector(checkName);
  let holdTimer: NodeJS.Timeout | undefined;

  // At once, since in some protocols the server speaks first.
  const server = connect({
    host: address,
    port,
    allowHalfOpen: true,
    noDelay: true,
    keepAlive: true,
    keepAliveInitialDelay: KEEP_ALIVE_PROBE_MS,
  });
  const refuse = (error: unknown): void => {
    onRefusal(error instanceof Refusal ? error : new Refusal(`${error}`));
    cut(client);
    cut(server);
  };

  client.on("data", (bytes: Buffer) => {
    try {
      const released = inspector.push(bytes);
      if (released.length > 0 || !inspector.isHolding) {
        clearTimeout(holdTimer);
        holdTimer = undefined;
      }
      if (inspector.isHolding) holdTimer ??= setTimeout(refuse, holdDeadlineMs, new Refusal("a head took too long"));
      if (released.length === 0) return;
      if (!server.write(released.length === 1 ? (released[0] as Buffer) : Buffer.concat(released))) client.pause();
    } catch (error) {
      refuse(error);
    }
  });
  client.on("end", () => server.end()).resume();
  server.on("drain", () => client.resume()).pipe(client);

  // A failure closes its own socket, and is passed on from there.
  server.on("error", () => cut(client));
  client.once("close", () => {
    clearTimeout(holdTimer);
    if (!client.readableEnded || !client.writableFinished) cut(server);
  });
}
