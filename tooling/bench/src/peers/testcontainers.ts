import { createRequire } from "node:module";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { firstEntry } from "./engine-api.js";
import type { Peer } from "./peer.js";

/** The part of its API that is used. The package is installed outside the workspace. */
interface Started {
  exec(argv: string[]): Promise<{ stdout: string }>;
  copyContentToContainer(files: { content: string; target: string }[]): Promise<void>;
  copyArchiveFromContainer(path: string): Promise<NodeJS.ReadableStream>;
  stop(): Promise<unknown>;
}
type Generic = new (image: string) => { withCommand(argv: string[]): { start(): Promise<Started> } };

export function testcontainersPeer(image: string, peersDir: string): Peer {
  // Its reaper's image cannot be pulled in the lab. Leaving it out can only make it faster.
  process.env.TESTCONTAINERS_RYUK_DISABLED = "true";
  const { GenericContainer }: { GenericContainer: Generic } = createRequire(join(peersDir, "node", "index.js"))(
    "testcontainers",
  );
  return {
    name: "testcontainers",
    async open() {
      const container = await new GenericContainer(image).withCommand(["sleep", "3600"]).start();
      return {
        exec: async (argv) => (await container.exec(argv)).stdout,
        write: (target, content) => container.copyContentToContainer([{ content, target }]),
        read: async (path) => firstEntry(await container.copyArchiveFromContainer(path), text),
        close: () => container.stop(),
      };
    },
  };
}
