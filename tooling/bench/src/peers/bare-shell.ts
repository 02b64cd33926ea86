import { once } from "node:events";
import { PassThrough } from "node:stream";
import { startBareContainer } from "./engine-api.js";
import type { Sandbox } from "./peer.js";

/** The least that a resident shell can do. It reports no status and kills nothing, and takes only plain words. */
export async function openBareShell(image: string): Promise<Pick<Sandbox, "exec" | "close">> {
  const container = await startBareContainer(image);
  const shell = await container.exec({ Cmd: ["sh"], AttachStdin: true, AttachStdout: true });
  const stream = await shell.start({ hijack: true, stdin: true });
  const stdout = new PassThrough({ encoding: "utf8" });
  container.modem.demuxStream(stream, stdout, process.stderr);
  return {
    async exec(argv) {
      stream.write(`echo "$(${argv.join(" ")})"\n`);
      return (await once(stdout, "data"))[0];
    },
    async close() {
      stream.destroy();
      await container.remove({ force: true });
    },
  };
}
