import { type Readable, Writable } from "node:stream";
import { finished } from "node:stream/promises";
import { type DriverProcess, MAX_SERVICE_LOG_BYTES, OutputTail } from "@paddock/core/provider";
import type Docker from "dockerode";
import { dial } from "../engine/containers.js";
import { type Engine, engineCall } from "../engine/index.js";

/** The engine keeps a side service's log, so that it survives restarts. This bounds its use of the disk. */
export const LOG_CONFIG: Docker.HostConfig["LogConfig"] = {
  Type: "json-file",
  Config: { "max-size": "32m", "max-file": "2" },
};
/** The lines that Paddock's own shell prints on the same streams as the start-up program. */
const OWN_LINES = /paddock-[\da-f-]{36}(?: \w+)?\n|^(?:paddock: .*\n)+/g;
const OWN_LINES_BYTES = 256;

export function readEngineLog(engine: Engine, containerId: string, hasTty: boolean, maxBytes: number): Promise<Buffer> {
  const read = async (): Promise<Buffer> => {
    // A line has at least one byte.
    const options = { stdout: true, stderr: true, tail: maxBytes };
    const request = { path: `/containers/${containerId}/logs?`, method: "GET", options, isStream: true };
    const stream = await dial<Readable>(engine, { ...request, statusCodes: { 200: true } });
    const tail = new OutputTail(maxBytes);
    const sink = new Writable({ write: (bytes, _encoding, done) => done(void tail.add(bytes)) });
    if (hasTty) stream.on("data", tail.add);
    else engine.docker.modem.demuxStream(stream, sink, sink);
    await finished(stream);
    return tail.read();
  };
  return engineCall("read a log", read());
}

/** What main's start-up program has printed. The engine keeps no log for that container. */
export class MainLog {
  private readonly tail = new OutputTail(MAX_SERVICE_LOG_BYTES + OWN_LINES_BYTES);

  readonly follow = ({ stdout, stderr }: DriverProcess): void => {
    for (const output of [stdout, stderr]) output.on("data", this.tail.add);
  };

  read(maxBytes: number): Buffer {
    return Buffer.from(this.tail.read().toString("latin1").replace(OWN_LINES, ""), "latin1").subarray(-maxBytes);
  }
}
