import { openSession } from "@paddock/core";
import docker from "@paddock/env-docker";
import type { Peer } from "./peer.js";

export function paddockPeer(image: string, name = "paddock", params: object = {}): Peer {
  return {
    name,
    async open() {
      const session = await openSession(docker, { setup: { image }, ...params });
      return {
        exec: async (argv) => (await session.exec(argv)).stdout,
        write: (path, text) => session.writeFile(path, text),
        read: (path) => session.readText(path),
        close: () => session.close(),
      };
    },
  };
}
