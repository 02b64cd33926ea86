import { randomUUID } from "node:crypto";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { devNull, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { openSession } from "@paddock/core";
import { findLab } from "@paddock/lab";
import {
  assertLoopback,
  confinedChildVariables,
  confineToLoopback,
  forgetVendorVariables,
  refusedHosts,
} from "@paddock/stand-in-kit";
import { startStandIn } from "@paddock/stand-in-modal";
import { afterAll, beforeEach, expect, vi } from "vitest";
import modal from "../src/index.js";
import { connect } from "../src/service/client.js";

confineToLoopback();
forgetVendorVariables();
// The SDK reads its profile as it is imported, which is at the first `connect`.
process.env.MODAL_CONFIG_PATH = devNull;

export const engine = findLab();
export const standIn = engine && (await startStandIn(engine));
Object.assign(process.env, standIn?.env, confinedChildVariables());
const scratch = await mkdtemp(join(tmpdir(), "paddock-modal-test-"));

/** Asks the very client that these params lead to. Modal ignores its `endpoint` option, so nothing less will do. */
export async function proveLoopback(params = {}) {
  for (const url of (await connect(params)).profile.serverUrl.split(",")) assertLoopback(url);
}

beforeEach(() => standIn && proveLoopback());
afterAll(async () => {
  await standIn?.close();
  await rm(scratch, { recursive: true });
  expect(refusedHosts()).toEqual([]);
});

export const GAPS = { accept_network_gaps: ["unfiltered-dns"] };

/** An app of one test's own, so that tests can script faults and count sandboxes side by side. */
export function newApp(shared = {}) {
  const base = { app_name: `test-${randomUUID()}`, ...shared };
  const appId = () => standIn.account.apps.get(base.app_name) ?? "none";
  const isOwn = ({ body }) => {
    const sandboxId = [body.id, body.taskId].find((id) => id?.startsWith("sb-"));
    return (sandboxId ? standIn.sandboxes.get(sandboxId).order.appId : body.appId) === appId();
  };
  const on = (operation) => (call) => call.operation === operation && isOwn(call);
  return {
    params: base,
    on,
    running: () => standIn.sandboxes.running(appId()),
    calls: (operation) => standIn.faults.calls(on(operation)),
    fault: (operation, fault) => standIn.faults.add({ on: on(operation), ...fault }),
    async open(params = {}, options = {}) {
      const { setup = {} } = params;
      const hasSource = setup.dockerfile || setup.snapshot || params.named_image;
      const all = { ...base, ...params, setup: { ...(!hasSource && { image: engine.images.busybox }), ...setup } };
      await proveLoopback(all);
      return openSession(modal, all, options);
    },
  };
}

export async function folderOf(files) {
  const folder = await mkdtemp(join(scratch, "files-"));
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content);
  }
  return folder;
}

export const failure = (code, text = "") => ({ code, message: expect.stringContaining(text) });
export const eventually = (read, expected) =>
  vi.waitFor(() => expect(read()).toEqual(expected), { timeout: 100_000, interval: 100 });
