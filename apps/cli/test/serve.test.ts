import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { expect, it, onTestFinished } from "vitest";

const CLI = join(import.meta.dirname, "../dist/main.js");

function startServer() {
  const child = spawn(process.execPath, [CLI, "serve"]);
  const exit = once(child, "close").then(([code]) => code);
  onTestFinished(() => void child.stdin.end());
  let stderr = "";
  child.stdin.on("error", () => {});
  child.stderr.on("data", (text) => (stderr += text));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const next = async () => JSON.parse((await lines.next()).value);
  const send = (id: number, method: string, params: object = {}) =>
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
  const call = (...request: Parameters<typeof send>) => {
    send(...request);
    return next();
  };
  return { child, exit, next, send, call, stderr: () => stderr };
}

async function startWithSession(env = "host_process") {
  const server = startServer();
  await server.call(0, "initialize", { protocolVersion: 1 });
  const { result } = await server.call(1, "session.open", { env });
  expect(existsSync(result.rootDir)).toBe(true);
  return { ...server, rootDir: result.rootDir };
}

it("checks the version first, and answers bad messages without ending", async () => {
  const { child, call, next } = startServer();
  const open = { env: "host_process" };
  expect((await call(1, "session.open", open)).error.data.code).toBe("protocol_error");
  expect((await call(2, "initialize", { protocolVersion: 0 })).error.data.code).toBe("protocol_mismatch");
  child.stdin.write('\uFEFF{"jsonrpc": "2.0", "id": 3, "method": "initialize", "params": {"protocolVersion": 1}}\r\n');
  expect((await next()).result.protocolVersion).toBe(1);
  for (const [line, code] of Object.entries({ "{": -32_700, "5": -32_600, "[null]": -32_600 })) {
    child.stdin.write(`${line}\n`);
    expect(await next(), line).toMatchObject({ id: null, error: { code } });
  }
  expect((await call(4, "constructor")).error.code).toBe(-32_601);
  expect((await call(5, "session.open", { ...open, param: {} })).error).toMatchObject({
    code: -32_602,
    data: { code: "invalid_spec", path: ["param"], hint: expect.stringContaining("params") },
  });
  expect((await call(6, "session.open", open)).result.id).toMatch(/^paddock-/);
  expect((await call(6, "session.open", open)).error.message).toContain("still in use");
  expect((await call(7, "episode.verify", { id: 6 })).error.message).toContain("no episode");
});

it("answers other calls while a transfer waits, and cancels one by its id", async () => {
  const { call, send, next } = await startWithSession();
  const { result } = await call(2, "sandbox.exec", { id: 1, command: "head -c 1000000 /dev/zero" });
  expect(result.stdout).toEqual({ stream: "stdout" });
  send(3, "sandbox.exec", { id: 1, command: "sleep 600" });
  const { result: chunk } = await call(4, "stream.read", { id: 2, stream: "stdout" });
  expect(Buffer.from(chunk.base64, "base64")).toHaveLength(256 * 1024);
  send(5, "release", { id: 3 });
  const answers = [await next(), await next()].sort((left, right) => left.id - right.id);
  expect(answers).toMatchObject([{ error: { data: { code: "cancelled" } } }, { result: null }]);
  expect((await call(6, "session.processes", { id: 1 })).result).toEqual([]);
});

it.each([
  ["its input ends", 0, (child: ReturnType<typeof startServer>["child"]) => child.stdin.end()],
  ["it is terminated", 130, (child) => child.kill()],
  ["a line has no end", 1, (child) => child.stdin.write(Buffer.alloc(33 * 2 ** 20, "x"))],
])("closes every sandbox when %s", async (_, exitCode, end) => {
  const { child, call, exit, rootDir } = await startWithSession();
  await call(2, "sandbox.spawn", { id: 1, command: "yes" });
  end(child);
  expect(await exit).toBe(exitCode);
  expect(existsSync(rootDir)).toBe(false);
});

it("keeps what a provider prints out of the messages", async () => {
  const dir = await mkdtemp(join(tmpdir(), "paddock-serve-"));
  onTestFinished(() => rm(dir, { recursive: true }));
  const real = pathToFileURL(join(import.meta.dirname, "../node_modules/@paddock/env-host-process/dist/index.js"));
  await writeFile(join(dir, "noisy.mjs"), `console.log("Welcome");\nexport { default } from "${real}";`);
  const { child, exit, stderr } = await startWithSession(join(dir, "noisy.mjs"));
  child.stdin.end();
  await exit;
  expect(stderr()).toBe("Welcome\n");
});
