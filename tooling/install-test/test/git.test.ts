import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { startRegistry } from "./support/registry.js";
import { documentedCode, FULL_MARKS, newUser, PACKAGES, ROOT, rewardsIn, writeFiles } from "./support/user.js";

const unpublished = await startRegistry([]);
const user = newUser(unpublished);
const clone = join(user.cwd, "paddock");
// The clone has the checkout's sources, so the checkout's builds serve it.
const inClone = { cwd: clone, env: { TURBO_CACHE_DIR: join(ROOT, ".turbo/cache") } };

beforeAll(async () => {
  // The working tree rather than HEAD, so that a change is tested before it is committed.
  const repository = join(user.home, "paddock.git");
  const git = ["git", `--git-dir=${repository}`, `--work-tree=${ROOT}`, "-c", "user.name=Test", "-c", "user.email="];
  await user.run(["git", "init", "--quiet", "--bare", "--initial-branch=main", repository]);
  await user.run([...git, "add", "--all"], { cwd: ROOT });
  await user.run([...git, "commit", "--quiet", "--no-gpg-sign", "--no-verify", "--message=Snapshot"], { cwd: ROOT });
  const lines = documentedCode("installing.md", "From a git URL").replace("<git-url>", `file://${repository}`);
  await user.run(["bash", "-ec", lines], { env: inClone.env });
});

it("installs from a git URL by the documented lines, and runs the main job", async () => {
  const [run] = readdirSync(join(clone, "paddock-runs"));
  expect(rewardsIn(join(clone, "paddock-runs", run))).toEqual(FULL_MARKS);
  expect(await user.providerIds()).toEqual(["docker", "host_process"]);
});

it("gets through a dry run of the release, which sends nothing", async () => {
  const said = await user.run(["npm", "run", "release", "--", "--dry-run", "--no-git-checks"], inClone);
  const released = said.match(/(?<=^\+ )\S+/gm).sort();
  expect(released).toEqual(PACKAGES.map(({ manifest }) => `${manifest.name}@${manifest.version}`).sort());
  expect(unpublished.requests.filter((request) => !request.startsWith("GET "))).toEqual([]);
});

it("versions every published package together", async () => {
  writeFiles(clone, { ".changeset/probe.md": '---\n"@paddock/core": patch\n---\n\nA probe of the release.\n' });
  await user.run(["npm", "run", "changeset", "--", "version"], inClone);
  const folders = ["apps/cli", ...readdirSync(join(clone, "packages")).map((name) => `packages/${name}`)];
  const versions = folders.map((folder) => JSON.parse(readFileSync(join(clone, folder, "package.json"))).version);
  expect(new Set(versions).size).toBe(1);
  expect(versions[0]).not.toBe(PACKAGES[0].manifest.version);
  expect(readFileSync(join(clone, "packages/core/CHANGELOG.md"), "utf8")).toContain("A probe of the release.");
});
