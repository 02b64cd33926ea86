import assert from "node:assert/strict";
import { createHash, randomBytes } from "node:crypto";
import { createReadStream } from "node:fs";
import { chmod, chown, lstat, mkdir, readdir, readFile, readlink, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Checks } from "../check.js";
import { output, rejectsWith, sha256, sha256Inside, succeeds } from "../observe.js";

const FOREIGN_UID = 4242;

async function describeTree(folder: string, prefix = ""): Promise<string[]> {
  const lines: string[] = [];
  for (const name of (await readdir(folder)).sort()) {
    const path = join(folder, name);
    const stats = await lstat(path);
    const head = `${prefix}${name} ${(stats.mode & 0o777).toString(8)}`;
    if (stats.isSymbolicLink()) lines.push(`${prefix}${name} -> ${await readlink(path)}`);
    else if (stats.isDirectory()) lines.push(head, ...(await describeTree(path, `${prefix}${name}/`)));
    else lines.push(`${head} ${sha256(await readFile(path))}`);
  }
  return lines;
}

async function makeTree(folder: string): Promise<string> {
  const tree = join(folder, "tree");
  const deep = join(tree, "sub", `${"long-".repeat(30)}é`);
  for (const path of [deep, join(tree, "empty"), join(tree, "read-only")]) await mkdir(path, { recursive: true });
  await writeFile(join(folder, "outside"), "not to be read");
  await writeFile(join(tree, "run.sh"), "#!/bin/sh\necho ran\n", { mode: 0o755 });
  await writeFile(join(tree, "private"), "mine\n", { mode: 0o600 });
  await writeFile(join(tree, "read-only", "nothing"), "");
  await writeFile(join(deep, "a b 牧.bin"), randomBytes(400_000));
  await symlink("sub", join(tree, "to-sibling"));
  await symlink("absent", join(tree, "dangling"));
  await symlink("../outside", join(tree, "out-of-tree"));
  await chmod(join(tree, "read-only"), 0o555);
  if (process.getuid?.() === 0) await chown(join(tree, "private"), FOREIGN_UID, FOREIGN_UID);
  return tree;
}

export const treeChecks: Checks = {
  async "copies a tree with its modes and links"(kit) {
    const [session, folder] = await Promise.all([kit.open(), kit.localFolder()]);
    const tree = await makeTree(folder);
    await session.upload(tree, "new/copy");
    const seen = await output(session, "./run.sh; readlink to-sibling; readlink out-of-tree", { cwd: "new/copy" });
    assert.equal(seen, "ran\nsub\n../outside\n");
    assert.deepEqual(
      (await session.list("new")).map(({ name }) => name),
      ["copy"],
    );
    await session.download("new/copy", join(folder, "back"));
    const expected = await describeTree(tree);
    assert.deepEqual(await describeTree(join(folder, "back")), expected);
    assert.ok(
      await succeeds(session, "test -O new/copy/private && echo more >>new/copy/private"),
      "a file kept the host's owner",
    );
    return `${expected.length} entries went in and came back the same: modes, long names and three links; the session's user owned them`;
  },

  async "copies one file, and merges into a folder"(kit) {
    const [session, folder] = await Promise.all([kit.open(), kit.localFolder()]);
    await mkdir(join(folder, "in"));
    await writeFile(join(folder, "in", "tool"), "#!/bin/sh\necho tool\n", { mode: 0o700 });
    await session.upload(join(folder, "in", "tool"), "kit/renamed");
    await session.upload(join(folder, "in"), "kit");
    assert.equal(await output(session, "kit/renamed; kit/tool; : >kit/junk.pyc"), "tool\ntool\n");
    await session.download("kit/renamed", join(folder, "out", "single"));
    await session.download("kit", join(folder, "out"), { exclude: ["*.pyc"] });
    assert.deepEqual((await readdir(join(folder, "out"))).sort(), ["renamed", "single", "tool"]);
    assert.equal((await lstat(join(folder, "out", "single"))).mode & 0o777, 0o700);
    await rejectsWith("file_not_found", session.upload(join(folder, "absent"), "x"));
    await rejectsWith("file_not_found", session.download("absent", join(folder, "x")));
    await rejectsWith("too_large", session.download("kit", join(folder, "small"), { maxBytes: 10 }));
    return "the second path was the copy itself in both directions; merging, exclude and maxBytes held";
  },

  async "streams a large file"(kit) {
    const [session, folder] = await Promise.all([kit.open(), kit.localFolder()]);
    const written = createHash("sha256");
    const block = randomBytes(1024 * 1024);
    function* blocks(): Generator<Buffer> {
      for (let index = 0; index < kit.sizes.bulkMb; index++) {
        const numbered = Buffer.from(block);
        numbered.writeUInt32BE(index);
        written.update(numbered);
        yield numbered;
      }
    }
    await writeFile(join(folder, "large"), blocks());
    const digest = written.digest("hex");
    await session.upload(join(folder, "large"), "large");
    assert.equal(await sha256Inside(session, "large"), digest, "the upload was changed");
    await writeFile(join(folder, "large"), "");
    await session.download("large", join(folder, "large"));
    const read = createHash("sha256");
    for await (const bytes of createReadStream(join(folder, "large"))) read.update(bytes);
    assert.equal(read.digest("hex"), digest, "the download was changed");
    return `${kit.sizes.bulkMb} MiB had the same SHA-256 on the host, inside and after the way back`;
  },
};
