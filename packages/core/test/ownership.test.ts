import { spawnSync } from "node:child_process";
import { expect, it } from "vitest";
import { collectGarbage, listOwned } from "../src/index.js";
import { LABELS, ownerLabels } from "../src/provider.js";
import { localProvider } from "./local-provider.js";

const own = ownerLabels();
const [space, pid, startTime] = own[LABELS.owner].split("-");
const dead = { ...own, [LABELS.owner]: `${space}-${spawnSync("true").pid}-${startTime}` };
const elsewhere = { ...own, [LABELS.owner]: "0123456789abcdef-1-1" };
const past = { [LABELS.expiresAt]: "1000" };
const kept = { [LABELS.kept]: "true" };
const LABELS_BY_NAME = {
  live: { ...own, ...past },
  orphan: dead,
  ...(process.platform === "linux" && { "orphan with a reused pid": { ...own, [LABELS.owner]: `${space}-${pid}-1` } }),
  remote: elsewhere,
  "remote and expired": { ...elsewhere, ...past },
  kept: { ...dead, ...kept },
  "kept and expired": { ...dead, ...kept, ...past },
  "stuck orphan": dead,
  image: { [LABELS.managed]: "true" },
  "a stranger's": {},
};

function setUp() {
  const removed = [];
  const list = async () =>
    Object.entries(LABELS_BY_NAME).map(([name, labels]) => ({
      kind: name === "image" ? name : "box",
      id: name,
      name,
      labels,
    }));
  const remove = async ({ name }) =>
    name.startsWith("stuck") ? Promise.reject(new Error("busy")) : removed.push(name) > 0;
  return { removed, provider: localProvider({ inventory: { list, remove } }).provider };
}

it("tells each resource's state from its labels", async () => {
  const states = Object.fromEntries((await listOwned(setUp().provider)).map(({ name, state }) => [name, state]));
  expect(states).toMatchObject({ live: "live", orphan: "orphaned", remote: "live", kept: "kept", image: "shared" });
  expect(states).not.toHaveProperty("a stranger's");
});

it("collects only what is orphaned or expired, past a failure, and images only when asked", async () => {
  const { provider, removed } = setUp();
  const garbage = Object.keys(LABELS_BY_NAME).filter((name) => /^orphan|expired/.test(name));
  expect((await collectGarbage(provider, {}, { dryRun: true, images: true })).removed).toHaveLength(garbage.length + 2);
  expect(removed).toEqual([]);
  expect((await collectGarbage(provider)).failures).toMatchObject([{ message: "busy" }]);
  expect(removed).toEqual(garbage);
});

it("removes nothing when dryRun is misspelt", async () => {
  const { provider, removed } = setUp();
  await expect(collectGarbage(provider, {}, { dry_run: true })).rejects.toThrow('the nearest valid one is "dryRun"');
  expect(removed).toEqual([]);
});
