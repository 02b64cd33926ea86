import type { Socket } from "node:net";

/** A reset, so that the other side does not take a cut stream for a whole one. */
export function cut(socket: Socket): void {
  // Node cannot reset a socket that is connecting, or whose shutdown is under way.
  if (socket.connecting || socket.destroyed || socket.writableEnded) socket.destroy();
  else socket.resetAndDestroy();
}
