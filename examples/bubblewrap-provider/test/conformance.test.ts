import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openSession } from "@paddock/core";
import { registerConformance } from "@paddock/core/conformance";
import { afterAll, expect, it, onTestFinished } from "vitest";
import provider from "../src/index.js";

// Under "public" a sandbox has the host's network, so a server on loopback serves as the target.
const server = createServer((_request, response) => response.end("ok")).listen(0, "127.0.0.1");
await once(server, "listening");
afterAll(() => void server.close());
const { port } = server.address();

registerConformance(it.concurrent, {
  provider,
  network: { allowed: `http://127.0.0.1:${port}/allowed`, denied: `http://127.0.0.1:${port}/denied` },
  sizes: { bulkMb: 16, parallelCommands: 8, parallelSessions: 3, idleSeconds: 1 },
});

it("shows a host folder read-only, to commands with no capabilities", { timeout: 120_000 }, async () => {
  const folder = mkdtempSync(join(tmpdir(), "shown-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const session = await openSession(provider, { read_only_paths: [folder] });
  onTestFinished(() => session.close());
  expect((await session.exec(["touch", join(folder, "file")])).stderr).toMatch(/Read-only file system/);
  expect(readdirSync(folder)).toEqual([]);
  expect((await session.exec("grep CapEff /proc/self/status")).stdout).toMatch(/^CapEff:\s+0+\n$/);
});

it.each(["/", "/etc", "/tmp/../lib64/x"])("refuses the workdir %s", async (workdir) => {
  await expect(openSession(provider, { setup: { workdir } })).rejects.toMatchObject({ code: "unsupported" });
});
