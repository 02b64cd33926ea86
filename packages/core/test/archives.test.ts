import { chmod, lstat, mkdir, mkdtemp, readdir, readFile, rm, symlink, truncate, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { pack } from "tar-stream";
import { afterEach, beforeEach, expect, it } from "vitest";
import { extractTree } from "../src/files/extract-tree.js";
import { packTree } from "../src/files/pack-tree.js";
import { openSession } from "../src/index.js";
import { localProvider, seededRandom } from "./local-provider.js";

let folder;
let outside;
beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), "paddock-test-"));
  outside = join(folder, "outside");
  await mkdir(outside, { mode: 0o755 });
  await writeFile(join(outside, "victim"), "untouched", { mode: 0o644 });
});
afterEach(async () => {
  expect((await readdir(folder)).filter((name) => !name.startsWith("out"))).toEqual([]);
  expect(await readdir(outside)).toEqual(["victim"]);
  expect(await readFile(join(outside, "victim"), "utf8")).toBe("untouched");
  expect(await lstat(join(outside, "victim"))).toMatchObject({ nlink: 1, mode: 0o100644 });
  expect((await lstat(outside)).mode).toBe(0o40755);
  await rm(folder, { recursive: true });
});

function archiveOf(entries) {
  const archive = pack();
  for (const entry of entries) archive.entry({ mode: 0o777, ...entry }, ...(entry.type ? [] : ["hostile"]));
  archive.finalize();
  return buffer(archive);
}

async function extract(bytes, name = "out") {
  await mkdir(join(folder, name), { recursive: true });
  return extractTree(Readable.from([bytes]), join(folder, name), { maxBytes: 1000, exclude: [] });
}

const link = (name, linkname) => ({ name, linkname, type: "symlink" });

it.each([
  ["a path upwards", () => [{ name: "a/../../outside/victim" }]],
  ["an absolute path", () => [{ name: join(outside, "victim") }]],
  ["a file behind a link", () => [link("door", outside), { name: "door/victim" }]],
  ["a folder behind a link", () => [link("door", "../outside"), { name: "door/new/", type: "directory" }]],
  ["a hard link upwards", () => [{ name: "twin", type: "link", linkname: "../outside/victim" }]],
  [
    "a hard link through a link",
    () => [link("door", outside), { name: "twin", type: "link", linkname: "door/victim" }],
  ],
  [
    "a hard link to a replaced file",
    () => [{ name: "a" }, link("a", "../outside/victim"), { name: "b", type: "link", linkname: "a" }],
  ],
])("refuses %s", async (_name, entries) => {
  await expect(extract(await archiveOf(entries()))).rejects.toMatchObject({ code: "unsafe_archive" });
});

it("replaces a link instead of writing through it, and drops set-id bits and devices", async () => {
  const device = { name: "disk", type: "block-device" };
  await extract(
    await archiveOf([
      link("a", "../outside/victim"),
      { name: "a", mode: 0o6755 },
      link("b", outside),
      { name: "b", type: "directory" },
      device,
    ]),
  );
  expect((await lstat(join(folder, "out", "a"))).mode).toBe(0o100755);
  expect(await readdir(join(folder, "out"))).toEqual(["a", "b"]);
});

it("stays inside for any mix of entries, and types every failure of a damaged archive", async () => {
  const random = seededRandom(3);
  const path = () =>
    Array.from({ length: 1 + random.below(2) }, () => random.pick(["a", "a", "b", "victim", "."])).join("/");
  const target = () => random.pick([outside, "../outside", "../outside/victim", "..", path(), path()]);
  const entry = () =>
    random.pick([
      { name: path() },
      { name: path(), type: "directory" },
      link(path(), target()),
      { name: path(), type: "link", linkname: path() },
    ]);
  const codes = new Set();
  for (let round = 0; round < 300; round++) {
    let bytes = await archiveOf(Array.from({ length: 4 }, entry));
    if (round % 5 === 0) bytes[random.below(512)] ^= 0x55;
    if (round % 7 === 0) bytes = bytes.subarray(0, random.below(bytes.length));
    codes.add(
      await extract(bytes, `out${round}`).then(
        () => "done",
        (error) => error.code,
      ),
    );
  }
  expect([...codes].sort()).toEqual(["done", "io_error", "is_directory", "unsafe_archive"]);
});

it("does not follow a link that an earlier download made", async () => {
  await using session = await openSession(localProvider().provider);
  await session.exec(["ln", "-s", outside, "door"]);
  await session.writeFile("tree/victim", "hostile");
  await session.download("door", join(folder, "out"));
  await expect(session.download("tree", join(folder, "out"))).rejects.toMatchObject({ code: "unsafe_archive" });
  await symlink(join(outside, "victim"), join(folder, "out-file"));
  await session.download("tree/victim", join(folder, "out-file"));
  expect((await lstat(join(folder, "out-file"))).isFile()).toBe(true);
});

it("stops a tar that never ends or that lies, and keeps the file that a failed download would replace", async () => {
  const tools = join(folder, "out-tools");
  await mkdir(tools);
  await writeFile(join(tools, "tar"), "#!/bin/sh\nexec yes\n");
  await chmod(join(tools, "tar"), 0o755);
  await using session = await openSession(localProvider().provider, {
    env_variables: { PATH: `${tools}:/usr/bin:/bin` },
  });
  await expect(session.download(".", join(folder, "out"))).rejects.toThrow("damaged archive");
  expect(await session.processes()).toEqual([]);
  await session.exec("mkfifo pipe");
  await expect(session.download("pipe", join(outside, "victim"))).rejects.toMatchObject({ code: "io_error" });
});

it("copies a file whose content tar sends under an excluded name, and counts it", async () => {
  await using session = await openSession(localProvider().provider);
  await session.exec("mkdir a b && echo content >a/file && chmod 750 a/file && ln a/file b/file");
  // Whichever name tar meets first, one of the two copies has only the link.
  for (const [kept, exclude] of [
    ["a", ["b"]],
    ["b", ["a"]],
  ]) {
    const copy = join(folder, `out-${kept}`);
    await expect(session.download(".", copy, { exclude, maxBytes: 7 })).rejects.toMatchObject({ code: "too_large" });
    await session.download(".", copy, { exclude });
    expect(await readdir(copy)).toEqual([kept]);
    expect(await readFile(join(copy, kept, "file"), "utf8")).toBe("content\n");
    expect((await lstat(join(copy, kept, "file"))).mode).toBe(0o100750);
  }
});

it("takes no empty or missing local path for the current folder", async () => {
  await using session = await openSession(localProvider().provider);
  for (const local of ["", undefined]) {
    await expect(session.download(".", local)).rejects.toMatchObject({ code: "invalid_spec" });
    await expect(session.upload(local, "copy")).rejects.toMatchObject({ code: "invalid_spec" });
  }
});

it("anchors an excluded name that starts with a slash", async () => {
  await using session = await openSession(localProvider().provider);
  await session.exec("mkdir -p cache a/cache");
  await session.download(".", join(folder, "out"), { exclude: ["/cache"] });
  expect((await readdir(join(folder, "out"), { recursive: true })).sort()).toEqual(["a", "a/cache"]);
});

it("uploads a file in place of a link, not through it", async () => {
  await using session = await openSession(localProvider().provider);
  await writeFile(join(folder, "out"), "new", { mode: 0o600 });
  await session.exec(["ln", "-s", join(outside, "victim"), "link"]);
  await session.upload(join(folder, "out"), "link");
  expect(await session.stat("link")).toMatchObject({ type: "file" });
  expect(await session.readText("link")).toBe("new");
});

it("packs the start of a file that grows, and names one that shrinks", async () => {
  const [source, sizeBytes] = [join(folder, "out-source"), 8 * 2 ** 20];
  await mkdir(source);
  async function* packWhileResizing(newSizeBytes) {
    await writeFile(join(source, "log"), Buffer.alloc(sizeBytes));
    for await (const bytes of packTree(source)) {
      await truncate(join(source, "log"), newSizeBytes);
      yield bytes;
    }
  }
  await mkdir(join(folder, "out"));
  await extractTree(packWhileResizing(2 * sizeBytes), join(folder, "out"), { maxBytes: sizeBytes, exclude: [] });
  expect((await lstat(join(folder, "out", "log"))).size).toBe(sizeBytes);
  await expect(buffer(packWhileResizing(1))).rejects.toMatchObject({
    code: "io_error",
    message: expect.stringContaining('log": it shrank'),
  });
});
