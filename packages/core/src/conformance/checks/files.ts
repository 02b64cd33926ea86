import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { Readable } from "node:stream";
import type { Checks } from "../check.js";
import { NOBODY, output, refusedCall, rejectsWith, sha256, sha256Inside, succeeds, unprivileged } from "../observe.js";

const AWKWARD_NAMES = [
  "a b",
  "-rf",
  "é牧🐎",
  "$(touch x)",
  "it's",
  '"q"',
  "*",
  "~",
  "two\nlines",
  "back\\slash",
  ".hidden",
];

export const fileChecks: Checks = {
  async "writes and reads exact content"(kit) {
    const session = await kit.open();
    for (const content of ["\ufeffé 牧场 🐎\r\nno final newline", "shorter", ""]) {
      await session.writeFile("text", content);
      assert.equal(await session.readText("text"), content);
    }
    for (const sizeBytes of [0, 1, 32 * 1024, 5 * 1024 * 1024]) {
      const bytes = randomBytes(sizeBytes);
      await session.writeFile("bytes", bytes);
      assert.equal(await sha256Inside(session, "bytes"), sha256(bytes), `${sizeBytes} bytes were written wrongly`);
      assert.equal(sha256(await session.readFile("bytes")), sha256(bytes), `${sizeBytes} bytes were read wrongly`);
    }
    await session.writeFile("stream", Readable.from(["one ", Buffer.from("two")]));
    assert.equal(await output(session, "cat stream"), "one two");
    return "text, a stream, and 0 B, 1 B, 32 KiB and 5 MiB of random bytes matched inside and on the way back";
  },

  async "takes paths literally, and makes parents"(kit) {
    const session = await kit.open();
    for (const name of AWKWARD_NAMES) await session.writeFile(`new/folder/${name}`, name);
    for (const name of AWKWARD_NAMES)
      assert.equal(await session.readText(`${session.workdir}/new/folder/${name}`), name);
    assert.deepEqual(
      (await session.list("new/folder")).map(({ name }) => name),
      AWKWARD_NAMES.toSorted(),
    );
    await session.writeFile(`${session.workdir}/other/deep/file`, "absolute");
    assert.equal(await output(session, "cat other/deep/file"), "absolute");
    return `${AWKWARD_NAMES.length} names with spaces, quotes, $, * and a newline stayed as they were`;
  },

  async "types its errors"(kit) {
    const session = await kit.open();
    await session.writeFile("folder/file", "12345");
    await rejectsWith("file_not_found", session.readFile("absent"));
    await rejectsWith("file_not_found", session.readText("absent/$(no) *"));
    await rejectsWith("file_not_found", session.stat("absent"));
    await rejectsWith("file_not_found", session.list("absent"));
    await rejectsWith("file_not_found", session.remove("absent"));
    await rejectsWith("is_directory", session.readFile("folder"));
    await rejectsWith("is_directory", session.writeFile("folder", "text"));
    await rejectsWith("is_directory", session.writeFile("folder", randomBytes(1024 * 1024)));
    await rejectsWith("is_directory", session.remove("folder"));
    await rejectsWith("not_directory", session.writeFile("folder/file/below", ""));
    await rejectsWith("not_directory", session.list("folder/file"));
    await rejectsWith("too_large", session.readFile("folder/file", { maxBytes: 4 }));
    assert.equal(await session.readText("folder/file", { maxBytes: 5 }), "12345");
    await rejectsWith("io_error", session.readFile("/dev/zero"));
    return "file_not_found, is_directory, not_directory and too_large each came where due; a device was refused";
  },

  async "respects permissions"(kit) {
    const session = await kit.open();
    const caller = await unprivileged(session);
    await session.writeFile("closed/secret", "secret", { mode: 0o000 });
    await session.writeFile("fixed", "fixed", { mode: 0o444 });
    await output(session, "chmod 555 closed");
    await rejectsWith("permission_denied", session.readFile("closed/secret", caller));
    await rejectsWith("permission_denied", session.writeFile("fixed", "changed", caller));
    await rejectsWith("permission_denied", session.writeFile("closed/new", Uint8Array.of(0), caller));
    await rejectsWith("permission_denied", session.remove("closed/secret", caller));
    assert.equal(await session.readText("fixed"), "fixed");
    return "reading, overwriting, creating and removing each gave permission_denied";
  },

  async "reads and writes as another user"(kit) {
    const session = await kit.open();
    const path = `/tmp/${session.id}`;
    if (!kit.capabilities.users) return refusedCall(session.stat(".", { user: NOBODY }), "the user option");
    await session.writeFile(path, "mine", { user: NOBODY, mode: 0o600 });
    assert.equal(await output(session, ["stat", "-c", "%u", path]), `${NOBODY}\n`);
    assert.equal(await session.readText(path, { user: NOBODY }), "mine");
    await rejectsWith("permission_denied", session.readText(path, { user: NOBODY - 1 }));
    await session.remove(path, { user: NOBODY });
    return `the file belonged to ${NOBODY}, who could read it where another user could not`;
  },

  async "stats, lists and removes"(kit) {
    const session = await kit.open();
    await session.writeFile("top/run", "#!/bin/sh\necho ran\n", { mode: 0o750 });
    assert.equal(
      await output(session, "mkdir top/sub; ln -s sub top/link; ln -s absent top/dangling; top/run"),
      "ran\n",
    );
    const { type, sizeBytes, mode } = await session.stat("top/run");
    assert.deepEqual({ type, sizeBytes, mode }, { type: "file", sizeBytes: 19, mode: 0o750 });
    assert.equal((await session.stat("top/dangling")).linkTarget, "absent");
    const entries = (await session.list("top")).map((entry) => `${entry.name} ${entry.type}`);
    assert.deepEqual(entries, ["dangling symlink", "link symlink", "run file", "sub directory"]);
    await session.remove("top/link");
    assert.deepEqual(await session.list("top/sub"), []);
    await session.remove("top", { recursive: true });
    await session.remove("top", { force: true });
    assert.ok(!(await succeeds(session, "test -e top")), "the folder is still there");
    return "types, size, mode and a link's target were right; removing a link spared what it pointed to";
  },
};
