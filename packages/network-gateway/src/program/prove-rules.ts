import { createSocket } from "node:dgram";
import { CANARY } from "./rules.js";

/** A runtime with a network stack of its own can accept rules and apply none, so a packet has to be seen to stop. */
export async function proveRules(): Promise<void> {
  const socket = createSocket("udp4");
  const error = await new Promise<NodeJS.ErrnoException | null>((resolve) =>
    socket.on("error", resolve).send("", CANARY.port, CANARY.address, resolve),
  );
  socket.close();
  if (error?.code !== "EPERM") throw new Error("the kernel took its rules, but let through a packet that they forbid");
}
