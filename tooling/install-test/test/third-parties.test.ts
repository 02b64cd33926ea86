import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { startRegistry } from "./support/registry.js";
import {
  BENCHMARK,
  CLI_PACKAGES,
  documentedCode,
  FULL_MARKS,
  newUser,
  PACKAGES,
  packed,
  ROOT,
  rewardsIn,
  writeFiles,
} from "./support/user.js";

const published = await startRegistry(PACKAGES);
const unpublished = await startRegistry([]);
const author = newUser(unpublished);
const INSTALL_GLOBALLY = ["npm", "install", "--global", "--ignore-scripts"];

beforeAll(() => author.run([...INSTALL_GLOBALLY, ...CLI_PACKAGES.map(({ tarball }) => tarball)]));

/** Runs the package's own tests, and returns the names of those that did not pass. */
async function testPackage(cwd) {
  await author.run(["npm", "test", "--", "--reporter=default", "--reporter=json", "--outputFile=report.json"], { cwd });
  const results = JSON.parse(readFileSync(join(cwd, "report.json"), "utf8")).testResults[0].assertionResults;
  expect(results.length).toBeGreaterThan(70);
  return results.filter(({ status }) => status !== "passed").map(({ title }) => title);
}

async function installAndRunBenchmark(cwd, id) {
  await author.run(["npm", "pack", "--ignore-scripts"], { cwd });
  const user = newUser(unpublished);
  const tarballs = [join(cwd, `paddock-env-${id}-0.1.0.tgz`), ...CLI_PACKAGES.map(({ tarball }) => tarball)];
  await user.run([...INSTALL_GLOBALLY, ...tarballs]);
  await user.run(["paddock", "run", BENCHMARK, "oracle", "--env", id, "--output", "run"]);
  expect(rewardsIn(join(user.cwd, "run"))).toEqual(FULL_MARKS);
}

describe.concurrent("someone with only the tarballs", () => {
  it("gets a package from create-provider that installs, builds, passes the kit and runs the main job", async () => {
    const cwd = join(author.cwd, (await author.run(["paddock", "create-provider", "my-cloud"])).trim());
    await author.run(["npm", "install"], { cwd });
    expect(await testPackage(cwd)).not.toContain("cleanup: is gone or collectable when its owner is killed");
    await author.run(["paddock", "conformance", "my-cloud", "--filter", "is gone when close resolves"], { cwd });
    await installAndRunBenchmark(cwd, "my-cloud");
    expect(await author.run(["tar", "-tzf", "paddock-env-my-cloud-0.1.0.tgz"], { cwd })).not.toContain("vendor");
  });

  const hasBubblewrap = Boolean(process.env.CI) || existsSync("/usr/bin/bwrap");
  it.skipIf(!hasBubblewrap)("builds the bubblewrap example, which passes the kit and runs the main job", async () => {
    const cwd = join(author.cwd, "bubblewrap");
    cpSync(join(ROOT, "examples/bubblewrap-provider"), cwd, { recursive: true });
    await author.run(["npm", "install", "--save-dev", packed("core").tarball], { cwd });
    const notPassed = await testPackage(cwd);
    expect(notPassed).not.toContain("network: no-network blocks everything");
    expect(notPassed).not.toContain("cleanup: is gone or collectable when its owner is killed");
    await installAndRunBenchmark(cwd, "bubblewrap");

    const sources = readdirSync(join(cwd, "src")).map((file) => readFileSync(join(cwd, "src", file), "utf8"));
    expect(sources.join("").split("\n").length).toBeLessThan(200);
  });
});

it("writes a package that takes core from a registry, and builds with pnpm with the guide's provider in it", async () => {
  await author.run(["paddock", "create-provider", "minimal", "--no-vendor"]);
  const cwd = join(author.cwd, "paddock-env-minimal");
  expect(existsSync(join(cwd, "vendor"))).toBe(false);
  writeFiles(cwd, { "src/index.ts": documentedCode("writing-a-provider.md", "The driver") });
  const { run } = newUser(published);
  await run(["pnpm", "install"], { cwd });
  await run(["pnpm", "build"], { cwd });
  expect(await author.run(["paddock", "exec", "--env", "minimal", "--", "echo", "up"], { cwd })).toBe("up\n");
});

describe.concurrent("a plugin that is broken", () => {
  const working = (id) => `export default { apiVersion: 1, id: "${id}", options: {}, create() {} };`;
  const plugin = (name, id, code, apiVersion = 1) => ({
    [`node_modules/${name}/package.json`]: {
      name,
      paddock: { apiVersion, environments: [{ id, description: "Broken.", module: "./index.mjs" }] },
    },
    [`node_modules/${name}/index.mjs`]: code,
  });
  const cwd = join(author.home, "project");
  writeFiles(cwd, {
    "package.json": { dependencies: { "too-new": "*", throws: "*", "twin-a": "*", "twin-b": "*" } },
    ...plugin("too-new", "future", working("future"), 2),
    ...plugin("throws", "fragile", 'throw new Error("no licence file");'),
    ...plugin("twin-a", "twin", working("twin")),
    ...plugin("twin-b", "twin", working("twin")),
  });

  it.each([
    ["future", "too-new cannot be used: it is written for apiVersion 2, and this Paddock takes 1. Upgrade Paddock"],
    ["fragile", "throws failed to load: no licence file"],
    ["twin", `twin-a and twin-b each provide "twin". Remove one, or select one by its package's name`],
  ])("says why %s cannot be used", async (id, message) => {
    const outcome = await author.attempt(["paddock", "exec", "--env", id, "--", "true"], { cwd });
    expect(outcome).toEqual({ code: 1, stdout: "", stderr: `error: ${message}\n` });
  });

  it("leaves the others working", async () => {
    expect(await author.run(["paddock", "exec", "--", "echo", "up"], { cwd })).toBe("up\n");
    expect(await author.providerIds({ cwd })).toContain("host_process");
    expect(await author.run(["paddock", "config", "schema", "--env", "twin-b"], { cwd })).toContain("params for twin");
    const { stdout, stderr } = await author.attempt(["paddock", "config", "schema"], { cwd });
    expect(JSON.parse(stdout).definitions).toHaveProperty("host_process");
    expect(stderr.match(/^warning: /gm)).toHaveLength(3);
  });
});
