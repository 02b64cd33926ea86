import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { findEngineAddress } from "./address.js";
import { connectEngine } from "./engine.js";

const root = mkdtempSync(join(tmpdir(), "paddock-address-"));
afterAll(() => rmSync(root, { recursive: true }));

function configWith(text, contexts = ["colima", "other"]) {
  const folder = mkdtempSync(join(root, "c"));
  writeFileSync(join(folder, "config.json"), text);
  for (const name of contexts) {
    const meta = join(folder, "contexts/meta", createHash("sha256").update(name).digest("hex"));
    mkdirSync(meta, { recursive: true });
    writeFileSync(
      join(meta, "meta.json"),
      JSON.stringify({ Endpoints: { docker: { Host: `unix://${root}/${name}` } } }),
    );
  }
  return folder;
}

const DOCKER_CONFIG = configWith('\uFEFF{"currentContext": "colima"}\r\n');

test.for([
  [{}, {}, `unix://${root}/colima`],
  [{}, { DOCKER_HOST: "" }, `unix://${root}/colima`],
  [{}, { DOCKER_CONTEXT: "other" }, `unix://${root}/other`],
  [{}, { DOCKER_CONTEXT: "default" }, "unix:///var/run/docker.sock"],
  [{}, { DOCKER_CONFIG: configWith("") }, "unix:///var/run/docker.sock"],
  [{}, { DOCKER_HOST: "a.test", DOCKER_CONTEXT: "other" }, "tcp://a.test:2375"],
  [{}, { DOCKER_HOST: "tcp://[::1]", DOCKER_TLS_VERIFY: "1" }, "tcp://[::1]:2376"],
  [{ docker_context: "other" }, { DOCKER_HOST: "a.test" }, `unix://${root}/other`],
  [{ docker_host: "ssh://me@a.test/" }, { DOCKER_HOST: "b.test" }, "ssh://me@a.test"],
])("%j with %j names %s", async ([choice, env, host]) => {
  expect((await findEngineAddress(choice, { DOCKER_CONFIG, ...env })).host).toBe(host);
});

test("an engine that is down is named, with where its address came from", async () => {
  const error = await connectEngine({}, { DOCKER_CONFIG }).catch((error) => error);
  expect(error).toMatchObject({ code: "provider_unavailable", retryable: true });
  for (const part of [`${root}/colima`, 'context "colima"', "config.json", "DOCKER_HOST", "Start it"]) {
    expect(error.message).toContain(part);
  }
});

test.for([
  [{ DOCKER_CONTEXT: "absent" }, /"absent".*docker context ls/],
  [{ DOCKER_HOST: "npipe:////./pipe/docker" }, /DOCKER_HOST is not the address/],
  [{ DOCKER_HOST: "ssh://me:hunter2@a.test" }, /DOCKER_HOST is not the address/],
  [{ DOCKER_CONFIG: configWith('{"auths": hunter2') }, /config.json is not JSON/],
])("%j is refused, and no secret is quoted", async ([env, message]) => {
  const error = await findEngineAddress({}, { DOCKER_CONFIG, ...env }).catch((error) => error);
  expect(error).toMatchObject({ code: "invalid_spec", message: expect.stringMatching(message) });
  expect(error.message).not.toContain("hunter2");
});
