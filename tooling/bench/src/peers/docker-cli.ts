import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { run } from "../run.js";
import type { Peer } from "./peer.js";

export function dockerCliPeer(image: string, scratchDir: string): Peer {
  const file = join(scratchDir, "copied");
  return {
    name: "docker CLI",
    async open() {
      const id = (await run("docker", ["run", "--detach", image, "sleep", "3600"])).trim();
      return {
        exec: (argv) => run("docker", ["exec", id, ...argv]),
        write: (path, text) => writeFile(file, text).then(() => run("docker", ["cp", file, `${id}:${path}`])),
        read: (path) => run("docker", ["cp", `${id}:${path}`, file]).then(() => readFile(file, "utf8")),
        close: () => run("docker", ["rm", "--force", id]),
      };
    },
  };
}
