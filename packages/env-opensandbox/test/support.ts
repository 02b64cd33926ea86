import { openSession } from "@paddock/core";
import { findEngine } from "@paddock/lab";
import { assertLoopback, confineToLoopback, forgetVendorVariables, refusedHosts } from "@paddock/stand-in-kit";
import { startStandIn } from "@paddock/stand-in-opensandbox";
import { afterAll, expect } from "vitest";
import { resolveConnection } from "../src/connection.js";
import opensandbox from "../src/index.js";

confineToLoopback();
forgetVendorVariables();
afterAll(() => expect(refusedHosts()).toEqual([]));

export const engine = findEngine();
export const PATIENCE = { timeout: 60_000, interval: 50 };

/** A stand-in, and params that are shown to point at it. */
export async function startServer(options = {}) {
  const standIn = await startStandIn(engine, options);
  const params = { domain: standIn.url, api_key: standIn.apiKey, setup: { image: engine.images.busybox } };
  assertLoopback(resolveConnection(params).serverUrl);
  const open = (more = {}, openOptions = {}) =>
    openSession(opensandbox, { ...params, ...more, setup: { ...params.setup, ...more.setup } }, openOptions);
  return { ...standIn, params, open, liveCount: () => standIn.sandboxes.records.size };
}
