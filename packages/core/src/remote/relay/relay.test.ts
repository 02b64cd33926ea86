import { spawn } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { buffer, text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, it, vi } from "vitest";
import { deferred } from "../../async.js";
import { PaddockError } from "../../errors.js";
import { openRelay } from "./relay.js";
import { parseReply } from "./reply.js";

const MEBIBYTE = 1024 * 1024;
const PATIENCE = { timeout: 60_000, interval: 50 };
const digestOf = (bytes) => createHash("sha256").update(bytes).digest("hex");

/** Merges the streams, rebuilds the lines with a tag and a carriage return, and adds noise of its own. */
async function runLossily(command, user) {
  expect(command).toMatch(/^[ -~\n]*$/);
  expect(command.length).toBeLessThan(100 * 1024);
  const child = spawn("/bin/sh", ["-c", `exec 2>&1; ${command}`], { cwd: "/", detached: true, ...user });
  const lines = (await text(child.stdout)).split(/[\r\n]/).filter(Boolean);
  return `warning: no locale\n${lines.map((line) => `\x01\x01\x01${line}\r\n`).join("")}`;
}

async function setUp(onTestFinished, { wrap = (_kind, call) => call(), ...options } = {}) {
  const root = mkdtempSync(join(tmpdir(), "paddock relay-"));
  const [memory, disk] = ["memory", "disk"].map((name) => join(root, name));
  for (const folder of [memory, disk]) mkdirSync(folder);
  const calls = [];
  const counted = (kind, call, detail) => {
    calls.push(kind);
    return wrap(kind, call, detail);
  };
  const transport = {
    run: (command, { user }) => counted("run", () => runLossily(command, user), command),
    upload: (path, bytes) => counted("upload", () => writeFile(path, bytes), path),
    download: (path) =>
      counted("download", () =>
        readFile(path).catch(() => Promise.reject(new PaddockError("file_not_found", "No such file"))),
      ),
  };
  const relay = await openRelay(transport, { memoryFolders: [memory], diskFolders: [disk], ...options });
  onTestFinished(async () => {
    await relay.uninstall();
    rmSync(root, { recursive: true, force: true, maxRetries: 3 });
  });
  const run = async (script, input = [], user = undefined) => {
    const process = await relay.start(["/bin/sh", "-c", script], { user });
    const feeding = pipeline(Readable.from(input), process.stdin);
    const [stdout, stderr] = await Promise.all([buffer(process.stdout), buffer(process.stderr), feeding]);
    return { stdout, stderr };
  };
  const storedBytes = () =>
    readdirSync(disk, { recursive: true }).reduce(
      (total, name) => total + (statSync(join(disk, name), { throwIfNoEntry: false })?.size ?? 0),
      0,
    );
  return { relay, run, calls, root, memory, disk, storedBytes };
}

function lineReader(stream) {
  let seen = "";
  stream.on("data", (bytes) => {
    seen += bytes;
  });
  return (expected) => vi.waitFor(() => expect(seen).toContain(expected), PATIENCE);
}

describe.concurrent("the relay", () => {
  it("keeps every byte and the streams apart", async ({ onTestFinished }) => {
    const { run } = await setUp(onTestFinished);
    const everyByte = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
    const { stdout, stderr } = await run(String.raw`cat /dev/stdin; printf '\n1\r\n\n2\r3' >&2`, [everyByte]);
    expect(stdout).toEqual(everyByte);
    expect(stderr.toString()).toBe("\n1\r\n\n2\r3");
  });

  it("takes arguments literally", async ({ onTestFinished }) => {
    const { relay } = await setUp(onTestFinished);
    const words = ["", "it's $HOME `x` \\", "é\n\n", "*"];
    const process = await relay.start(["printf", "[%s]", ...words]);
    expect(await text(process.stdout)).toBe(words.map((word) => `[${word}]`).join(""));
  });

  it("carries more than its windows both ways at once", async ({ onTestFinished }) => {
    const { run } = await setUp(onTestFinished);
    const input = Array.from({ length: 40 }, () => randomBytes(MEBIBYTE));
    expect(digestOf((await run("cat", input)).stdout)).toBe(digestOf(Buffer.concat(input)));
  });

  it("neither repeats nor loses anything when calls run twice, late, or lose their answers", async ({
    onTestFinished,
  }) => {
    let count = 0;
    const late = [];
    const wrap = async (kind, call, command) => {
      const turn = count++ % 5;
      if (kind !== "run" || !command.includes(". ./relay") || command.includes("remove")) return call();
      if (turn === 0) return (await call()).slice(0, -8);
      if (turn === 1) late.push(call);
      if (turn === 2 && !command.includes("collect")) await call();
      if (turn === 3) late.shift()?.();
      return call();
    };
    const { run, root } = await setUp(onTestFinished, { wrap, waitSeconds: 1 });
    const input = Array.from({ length: 24 }, (_, index) => randomBytes(index % 4 ? 100 : 300_000));
    async function* slowly() {
      for (const chunk of input) yield await delay(15, chunk);
    }
    const results = await Promise.all([1, 2, 3].map(() => run(`echo >>"${root}/starts"; cat`, slowly())));
    for (const { stdout } of results) expect(digestOf(stdout)).toBe(digestOf(Buffer.concat(input)));
    expect(readFileSync(join(root, "starts"), "utf8")).toBe("\n\n\n");
  });

  it("holds back a process whose output is not read, and no other", async ({ onTestFinished }) => {
    const { relay, run, root, storedBytes } = await setUp(onTestFinished);
    const process = await relay.start(["/bin/sh", "-c", `head -c ${40 * MEBIBYTE} /dev/zero; : >"${root}/done"`]);
    await vi.waitFor(() => expect(process.stdout.readableLength).toBeGreaterThanOrEqual(MEBIBYTE), PATIENCE);
    expect((await run("sleep 1; echo other")).stdout.toString()).toBe("other\n");
    expect(existsSync(join(root, "done"))).toBe(false);
    expect(storedBytes()).toBeLessThan(9 * MEBIBYTE);
    expect(process.stdout.readableLength).toBeLessThan(10 * MEBIBYTE);
    expect((await buffer(process.stdout)).length).toBe(40 * MEBIBYTE);
  });

  it("holds back a writer whose input is not read", async ({ onTestFinished }) => {
    const { relay, root, storedBytes } = await setUp(onTestFinished);
    const process = await relay.start(["/bin/sh", "-c", `until [ -e "${root}/go" ]; do sleep 0.1; done; wc -c`]);
    let writtenCount = 0;
    function* source() {
      for (; writtenCount < 64; writtenCount++) yield Buffer.alloc(MEBIBYTE);
    }
    const feeding = pipeline(source(), process.stdin);
    await vi.waitFor(() => expect(storedBytes()).toBeGreaterThanOrEqual(15 * MEBIBYTE), PATIENCE);
    await delay(300);
    expect(storedBytes()).toBeLessThan(25 * MEBIBYTE);
    expect(writtenCount).toBeLessThan(36);
    await writeFile(join(root, "go"), "");
    await feeding;
    expect(Number(await text(process.stdout))).toBe(64 * MEBIBYTE);
  });

  it("spends two calls on an exchange, and none while idle", async ({ onTestFinished }) => {
    const { relay, calls } = await setUp(onTestFinished, { waitSeconds: 120 });
    const processes = await Promise.all([1, 2, 3, 4].map(() => relay.start(["cat"])));
    const waitFor = lineReader(processes[0].stdout);
    processes[0].stdin.write("first\n");
    await waitFor("first");
    await delay(100);
    calls.length = 0;
    processes[0].stdin.write("second\n");
    await waitFor("second");
    await delay(700);
    expect(calls).toEqual(["run", "run"]);
  });

  it("keeps the order between the streams within one reply", async ({ onTestFinished }) => {
    const written = deferred();
    const wrap = (_kind, call, command) => (command.includes("&& collect") ? written.promise.then(call) : call());
    const { relay, memory } = await setUp(onTestFinished, { wrap });
    const process = await relay.start(["/bin/sh", "-c", "echo 1; read -r _; echo 2 >&2; read -r _; echo 3"]);
    let merged = "";
    for (const stream of [process.stdout, process.stderr]) stream.on("data", (bytes) => (merged += bytes));
    for (const [stream, count] of ["11", "21", "12"]) {
      const counter = join(memory, readdirSync(memory)[0], `p1/${stream}.made`);
      await vi.waitFor(() => expect(readFileSync(counter, "utf8")).toBe(`${count}\n`), PATIENCE);
      process.stdin.write("\n");
    }
    written.resolve();
    await vi.waitFor(() => expect(merged).toBe("1\n2\n3\n"), PATIENCE);
  });

  it("leaves signals, the umask and variables as the transport has them", async ({ onTestFinished }) => {
    const { run } = await setUp(onTestFinished);
    const script = 'umask; echo "$PATH $LC_ALL"; kill -INT $$; echo ignored';
    expect((await run(script)).stdout.toString()).toBe(
      `${process.umask().toString(8).padStart(4, "0")}\n${process.env.PATH} ${process.env.LC_ALL ?? ""}\n`,
    );
  });

  it("fails the outputs with the transport's error, and works again afterwards", async ({ onTestFinished }) => {
    let isThrottled = false;
    const wrap = (_kind, call) => (isThrottled ? Promise.reject(new PaddockError("rate_limited", "Slow")) : call());
    const { run } = await setUp(onTestFinished, { wrap });
    isThrottled = true;
    await expect(run("echo lost")).rejects.toMatchObject({ code: "rate_limited" });
    isThrottled = false;
    expect((await run("echo back")).stdout.toString()).toBe("back\n");
  });

  it("gives no end of file after an upload that silently failed", async ({ onTestFinished }) => {
    const wrap = (kind, call, path) => (kind === "upload" ? writeFile(path, "short") : call());
    const { run } = await setUp(onTestFinished, { wrap });
    await expect(run("wc -c", [randomBytes(MEBIBYTE)])).rejects.toThrow("lost a part of a command's streams");
  });

  it("deletes an upload that lands after its process was released", async ({ onTestFinished }) => {
    const released = deferred();
    const wrap = (kind, call) => (kind === "upload" ? released.promise.then(call) : call());
    const { relay, run, calls, storedBytes } = await setUp(onTestFinished, { wrap });
    const process = await relay.start(["cat"]);
    process.stdin.write(randomBytes(MEBIBYTE));
    await vi.waitFor(() => expect(calls).toContain("upload"), PATIENCE);
    process.release();
    await run("true");
    released.resolve();
    await vi.waitFor(() => expect(storedBytes()).toBeGreaterThanOrEqual(MEBIBYTE), PATIENCE);
    await run("true");
    expect(storedBytes()).toBeLessThan(MEBIBYTE);
  });

  it("works with no disk, and after its disk folder was deleted", async ({ onTestFinished }) => {
    const { run, disk } = await setUp(onTestFinished);
    rmSync(disk, { recursive: true });
    expect((await run(`head -c ${MEBIBYTE} /dev/zero`)).stdout.length).toBe(MEBIBYTE);
    mkdirSync(disk);
    expect((await run(`head -c ${MEBIBYTE} /dev/zero`)).stdout.length).toBe(MEBIBYTE);
    expect(readdirSync(disk)).toHaveLength(1);
  });

  it("ends the outputs when their relay is killed", async ({ onTestFinished }) => {
    const { relay, memory } = await setUp(onTestFinished, { waitSeconds: 1 });
    const { stdin, stdout, stderr } = await relay.start(["cat"]);
    stdin.write("up\n");
    await lineReader(stdout)("up");
    process.kill(Number(readFileSync(join(memory, readdirSync(memory)[0], "p1/1.pid"), "utf8")), "SIGKILL");
    expect(await text(stderr)).toBe("");
  });

  it("gives a released process end of file, and leaves nothing after uninstall", async ({ onTestFinished }) => {
    const { relay, root, memory, disk } = await setUp(onTestFinished);
    const process = await relay.start(["/bin/sh", "-c", `echo up; cat; seq 200000 && : >"${root}/done"`]);
    await lineReader(process.stdout)("up");
    process.release();
    await vi.waitFor(() => expect(existsSync(join(root, "done"))).toBe(true), PATIENCE);
    await relay.uninstall();
    expect([...readdirSync(memory), ...readdirSync(disk)]).toEqual([]);
  });

  it.runIf(process.getuid() === 0)("starts a process as another user", async ({ onTestFinished }) => {
    const { run, root, memory } = await setUp(onTestFinished);
    await run(`chmod 755 "${root}"`);
    const script = `id -u; cat; ls "${memory}"/.paddock-* 2>/dev/null`;
    expect((await run(script, ["in"], { uid: 4242, gid: 4242 })).stdout.toString()).toBe("4242\nin");
  });

  it("names a folder that it cannot write", async ({ onTestFinished }) => {
    await expect(setUp(onTestFinished, { diskFolders: ["/no/such"] })).rejects.toMatchObject({
      code: "unsupported",
      message: expect.stringContaining("/no/such"),
    });
  });

  it.each(["p1/1,0,99999999,open;||", "p1/1,0,1,open;|p1/1.0=99999999999,|reply.1", "p1/7,0,1,open;||"])(
    "refuses the forged reply %s",
    (reply) => expect(() => parseReply(reply)).toThrow(),
  );
});
