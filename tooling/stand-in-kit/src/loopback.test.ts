import { execFile } from "node:child_process";
import { lookup, Resolver } from "node:dns/promises";
import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { assertLoopback, confinedChildVariables, confineToLoopback, listenOnLoopback, refusedHosts } from "./index.js";

// The guard does not know this spelling of 127.0.0.1, so a broken guard would reach only the test's own server.
const UNKNOWN_HOST = "127.1";

it("lets through only the addresses that it knows to be loopback", async () => {
  expect(() => assertLoopback("127.0.0.1:1")).toThrow("confineToLoopback");
  confineToLoopback();
  expect(() => assertLoopback("https://127.0.0.1.vendor.test/api")).toThrow("not on loopback");

  const server = createServer((_request, response) => response.end("hello"));
  const url = await listenOnLoopback(server);
  const { port } = new URL(url);
  assertLoopback(url);
  expect(await (await fetch(url)).text()).toBe("hello");
  expect(refusedHosts()).toEqual([]);

  await expect(once(connect(Number(port), UNKNOWN_HOST), "connect")).rejects.toThrow("confined to loopback");
  await expect(lookup(UNKNOWN_HOST)).rejects.toThrow("confined to loopback");
  const resolver = new Resolver();
  resolver.setServers([`127.0.0.1:${port}`]);
  await expect(resolver.resolveTxt("vendor.test")).rejects.toThrow("confined to loopback");
  expect(refusedHosts()).toEqual([UNKNOWN_HOST, UNKNOWN_HOST, "vendor.test"]);

  const script = `require("net").connect(${port}, "${UNKNOWN_HOST}").end()`;
  const child = promisify(execFile)(process.execPath, ["-e", script], { env: confinedChildVariables() });
  await expect(child).rejects.toThrow("confined to loopback");
  server.close();
});
