import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { discoverProviders, loadProvider } from "../src/index.js";

const root = mkdtempSync(join(tmpdir(), "paddock-test-"));
afterAll(() => rmSync(root, { recursive: true }));

function write(path, content) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), typeof content === "string" ? content : JSON.stringify(content));
}

const moduleOf = (id, description = "") =>
  `export default { id: "${id}", description: "${description}", apiVersion: 1, create() {} };`;

function plugin(place, name, id, { apiVersion = 1, code = moduleOf(id, place) } = {}) {
  const paddock = { apiVersion, environments: [{ id, description: place, module: "./index.js" }] };
  write(`${place}/node_modules/${name}/package.json`, { name, version: "1.0.0", type: "module", paddock });
  write(`${place}/node_modules/${name}/index.js`, code);
}

plugin("project", "@acme/good", "good");
plugin("project", "indirect", "indirect");
plugin("project", "future", "future", { apiVersion: 2 });
plugin("project", "throws", "throws", { code: 'throw new Error("boom");' });
plugin("project", "twin-a", "twin");
plugin("project", "twin-b", "twin");
write("project/node_modules/torn/package.json", "{");
write("project/src/own.mjs", moduleOf("own"));
const names = ["@acme/good", "future", "throws", "twin-a", "twin-b", "torn", "not-installed"];
write(
  "project/package.json",
  `\ufeff${JSON.stringify({ dependencies: Object.fromEntries(names.map((name) => [name, "*"])) })}`,
);
plugin("global", "@acme/good", "good");
plugin("global", "beside", "beside");
write("global/node_modules/@paddock/cli/package.json", { name: "@paddock/cli" });
const places = {
  projectDir: join(root, "project/src"),
  installDir: join(root, "global/node_modules/@paddock/cli/dist"),
};

it("finds direct dependencies and then the tool's neighbours, and reports what is broken", () => {
  const { providers, problems } = discoverProviders(places);
  expect(providers.map(({ id, description }) => `${id} ${description}`)).toEqual([
    "beside global",
    "good project",
    "throws project",
    "twin project",
    "twin project",
  ]);
  expect(problems.map(({ packageName }) => packageName)).toEqual(["future", "torn", "twin-a"]);
});

it("loads a provider by its id, its package or its path", async () => {
  const loaded = await Promise.all(["good", "twin-b", "./own.mjs"].map((name) => loadProvider(name, places)));
  expect(loaded).toMatchObject([{ id: "good", description: "project" }, { id: "twin" }, { id: "own" }]);
});

it.each([
  ["future", "provider_unavailable", "apiVersion 2, and this Paddock takes 1. Upgrade Paddock"],
  ["throws", "provider_unavailable", "throws failed to load: boom"],
  ["twin", "provider_unavailable", 'twin-a and twin-b each provide "twin"'],
  [
    "daytona",
    "provider_not_found",
    "Installed: beside, good, throws, twin. Add it with: npm install @paddock/env-daytona",
  ],
])("says why %s cannot be loaded", async (id, code, message) => {
  await expect(loadProvider(id, places)).rejects.toMatchObject({ code, message: expect.stringContaining(message) });
});
