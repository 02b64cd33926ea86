import type { Duplex } from "node:stream";
import { type DriverProcess, messageOf } from "@paddock/core/provider";
import type Docker from "dockerode";
import type { Engine } from "./engine.js";
import { engineCall, engineError, statusOf, unlessMissing } from "./errors.js";
import { demultiplex } from "./streams.js";

/** A busy engine gives up waiting for its own kill. The container still ends, and is then removed. */
const SLOW_KILL = /did not receive an exit event/;

export interface CreatedContainer {
  container: Docker.Container;
  /** The engine drops a limit that it cannot enforce, and says so only here. */
  warnings: string[];
}

export function dial<T>(engine: Engine, request: Parameters<Docker["modem"]["dial"]>[0]): Promise<T> {
  return new Promise((resolve, reject) => {
    engine.docker.modem.dial(request, (error, answer) => (error ? reject(error) : resolve(answer as T)));
  });
}

/** dockerode's own call drops the warnings, and repeats the body, secrets included, in the URL. */
export async function createContainer(
  engine: Engine,
  { name, platform, ...body }: Docker.ContainerCreateOptions,
): Promise<CreatedContainer> {
  const options = { _query: { ...(name && { name }), ...(platform && { platform }) }, _body: body };
  const request = { path: "/containers/create?", method: "POST", options, statusCodes: { 200: true, 201: true } };
  const call = dial<{ Id: string; Warnings: string[] | null }>(engine, request);
  const { Id, Warnings } = await engineCall("create the container", call, "open_failed");
  return { container: engine.docker.getContainer(Id), warnings: Warnings ?? [] };
}

/** The streams of a container's first process. dockerode's own call can send its options down that stdin. */
export async function attachContainer(engine: Engine, containerId: string): Promise<DriverProcess> {
  const path = `/containers/${containerId}/attach?`;
  const options = { _query: { stream: 1, stdin: 1, stdout: 1, stderr: 1 }, _body: {} };
  const request = { path, method: "POST", options, isStream: true, hijack: true, statusCodes: {} };
  // An empty buffer gives the request a length of zero, where no body at all would be sent in chunks.
  const call = dial<Duplex>(engine, { ...request, file: Buffer.alloc(0) });
  return demultiplex(await engineCall("attach to the container", call, "open_failed"));
}

/** Resolves once the container and its anonymous volumes are gone, also if someone else is removing it. */
export async function removeContainer(engine: Engine, containerId: string): Promise<void> {
  const container = engine.docker.getContainer(containerId);
  try {
    await unlessMissing(container.remove({ force: true, v: true }));
  } catch (error) {
    const isUnderWay = statusOf(error) === 409 || SLOW_KILL.test(messageOf(error));
    if (!isUnderWay) throw engineError(error, "remove the container");
    const removal: { Error?: { Message?: string } } | undefined = await engineCall(
      "remove the container",
      unlessMissing(container.wait({ condition: "removed" })),
    );
    if (removal?.Error?.Message) throw engineError(error, `remove the container (${removal.Error.Message})`);
  }
}
