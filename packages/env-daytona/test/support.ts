import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { mergeParams, openSession } from "@paddock/core";
import { findLab } from "@paddock/lab";
import { startDaytonaStandIn } from "@paddock/stand-in-daytona";
import { assertLoopback, confineToLoopback, forgetVendorVariables, refusedHosts } from "@paddock/stand-in-kit";
import { afterAll, expect } from "vitest";
import { Client } from "../src/client.js";
import daytona from "../src/index.js";

confineToLoopback();
forgetVendorVariables();
afterAll(() => expect(refusedHosts()).toEqual([]));

export { daytona };
export const engine = findLab();
export const EXECUTE = "POST /toolbox/:id/process/execute";
export const CREATE = "POST /sandbox";
export const ALWAYS = Number.POSITIVE_INFINITY;
export const PATIENT = { timeout: 60_000 };

/** A stand-in of one test's own, with params that are proved to lead to it. */
export async function startService(behaviour = {}) {
  const standIn = await startDaytonaStandIn(engine);
  const { account, faults, env } = standIn;
  Object.assign(account.behaviour, behaviour);
  const login = { api_url: env.DAYTONA_API_URL, api_key: env.DAYTONA_API_KEY, target: env.DAYTONA_TARGET };
  const client = new Client(mergeParams(daytona, [{ name: "test", params: login }]).params);
  assertLoopback(client.sdk.apiUrl);
  const sessions = [];
  return {
    ...standIn,
    login,
    client,
    async open(params = {}, options = {}) {
      const hasSource = params.snapshot || params.setup?.dockerfile || "image" in params;
      const source = hasSource ? {} : { image: engine.images.busybox };
      const session = await openSession(daytona, { ...login, ...source, ...params }, options);
      sessions.push(session);
      return session;
    },
    creates: () => faults.calls(CREATE).map(({ body }) => body),
    liveCount: () => account.live().length,
    async [Symbol.asyncDispose]() {
      await Promise.all(sessions.map((session) => session.close()));
      await standIn.close();
    },
  };
}

export async function folderWith(files) {
  const path = await mkdtemp(join(tmpdir(), "daytona-test-"));
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(path, name)), { recursive: true });
    await writeFile(join(path, name), content);
  }
  return { path, [Symbol.asyncDispose]: () => rm(path, { recursive: true, force: true }) };
}

export function failure(code, text = "") {
  return { code, message: expect.stringContaining(text) };
}
