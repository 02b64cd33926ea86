// One transfer in a process of its own, so that its peak memory can be read.
import assert from "node:assert/strict";
import { createReadStream, createWriteStream } from "node:fs";
import { rm, stat } from "node:fs/promises";
import { type Readable, Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { openSession } from "@paddock/core";
import docker from "@paddock/env-docker";
import { pack } from "tar-stream";
import { timeMs } from "./measure.js";
import { bareExec, firstEntry, startBareContainer } from "./peers/engine-api.js";

type Direction = "up" | "down" | "spawn";
const [who, direction, image, file] = process.argv.slice(2) as [string, Direction, string, string];
const { size: sizeBytes } = await stat(file);
const copy = `${file}.copy`;
// An upload makes a new file. Ext4 flushes one that is written over, which would time the disk.
const fill = direction === "up" ? ["true"] : ["sh", "-c", `head -c ${sizeBytes} /dev/zero >/data`];
const checkSize = ["sh", "-c", `test "$(stat -c %s /data)" = ${sizeBytes}`];
let seenBytes = 0;
const counter = new Writable({
  write(bytes: Buffer, _encoding, done) {
    seenBytes += bytes.length;
    done();
  },
});

async function measure(transfers: Record<Direction, () => Promise<unknown>>): Promise<void> {
  const beforeBytes = process.memoryUsage.rss();
  const durationMs = await timeMs(transfers[direction]);
  const extraMb = (process.resourceUsage().maxRSS * 1024 - beforeBytes) / 2 ** 20;
  if (direction !== "up") assert.equal(direction === "down" ? (await stat(copy)).size : seenBytes, sizeBytes);
  await rm(copy, { force: true });
  console.log(JSON.stringify({ durationMs, extraMb }));
}

if (who === "paddock") {
  await using session = await openSession(docker, { setup: { image } });
  await session.exec(fill);
  await measure({
    up: () => session.upload(file, "/data"),
    down: () => session.download("/data", copy),
    async spawn() {
      const child = await session.spawn(["cat", "/data"]);
      await Promise.all([pipeline(child.stdout, counter), child.wait()]);
    },
  });
  assert.equal((await session.exec(checkSize)).exitCode, 0);
} else {
  const container = await startBareContainer(image);
  await bareExec(container, fill, new Writable());
  await measure({
    up() {
      const archive = pack();
      const entry = archive.entry({ name: "data", size: sizeBytes }, () => archive.finalize());
      createReadStream(file, { highWaterMark: 256 * 1024 }).pipe(entry as unknown as Writable);
      return container.putArchive(archive as unknown as Readable, { path: "/" });
    },
    down: async () =>
      firstEntry(await container.getArchive({ path: "/data" }), (content) =>
        pipeline(content, createWriteStream(copy)),
      ),
    spawn: () => bareExec(container, ["cat", "/data"], counter),
  }).finally(() => container.remove({ force: true }));
}
