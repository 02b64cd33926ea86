import { once } from "node:events";
import { basename, dirname } from "node:path";
import { PassThrough, type Readable, type Writable } from "node:stream";
import { text } from "node:stream/consumers";
import Docker from "dockerode";
import { extract, pack } from "tar-stream";
import type { Peer } from "./peer.js";

export async function startBareContainer(
  image: string,
  settings: Docker.ContainerCreateOptions = {},
): Promise<Docker.Container> {
  const container = await new Docker().createContainer({ Image: image, Cmd: ["sleep", "3600"], ...settings });
  await container.start();
  return container;
}

/** One exec to its exit code. */
export async function bareExec(container: Docker.Container, argv: string[], stdout: Writable): Promise<void> {
  const exec = await container.exec({ Cmd: argv, AttachStdout: true, AttachStderr: true });
  const stream = await exec.start({ hijack: true });
  container.modem.demuxStream(stream, stdout, process.stderr);
  await once(stream, "end");
  stream.destroy();
  stdout.end();
  await exec.inspect();
}

export async function firstEntry<T>(
  archive: NodeJS.ReadableStream,
  consume: (content: Readable) => Promise<T>,
): Promise<T> {
  const entries = extract();
  archive.pipe(entries as unknown as Writable);
  for await (const entry of entries) return await consume(entry as unknown as Readable);
  throw new Error("The archive is empty");
}

export function engineApiPeer(image: string, settings?: Docker.ContainerCreateOptions): Peer {
  return {
    name: "Engine API",
    async open() {
      const container = await startBareContainer(image, settings);
      return {
        async exec(argv) {
          const stdout = new PassThrough();
          return (await Promise.all([text(stdout), bareExec(container, argv, stdout)]))[0];
        },
        write(path, content) {
          const archive = pack();
          archive.entry({ name: basename(path) }, content);
          archive.finalize();
          return container.putArchive(archive as unknown as Readable, { path: dirname(path) });
        },
        read: async (path) => firstEntry(await container.getArchive({ path }), text),
        close: () => container.remove({ force: true }),
      };
    },
  };
}
