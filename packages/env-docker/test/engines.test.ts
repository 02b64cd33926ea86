import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { collectGarbage, diagnoseProvider, listOwned } from "@paddock/core";
import { startPrivateEngine } from "@paddock/lab";
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { connectEngine } from "../src/engine/index.js";
import docker from "../src/index.js";
import { createMark, dockerfileOf, engine, folderOf, from, open, output, PATIENCE } from "./support/engine.js";
import { startOwner } from "./support/owner.js";

afterEach(() => vi.unstubAllEnvs());

async function expectWorkingSession(params = {}) {
  await using session = await open(params);
  const stdin = Buffer.alloc(3 * 2 ** 20, "x");
  expect(await output(session, "sleep 0.1; wc -c", { stdin })).toBe(String(stdin.length));
}

describe.skipIf(!engine?.lab)("an engine of its own, behind TLS", () => {
  let remote;
  let client;
  let params;
  beforeAll(async () => {
    remote = await startPrivateEngine({ transport: "tls" });
    params = { docker_host: remote.socketHost };
    client = await connectEngine(params);
  });
  afterAll(() => remote?.close());
  const useRemote = () => {
    for (const [name, value] of Object.entries(remote.env)) vi.stubEnv(name, value);
  };

  test("is reached by the CLI's variables, and not without the certificate", async () => {
    useRemote();
    await expectWorkingSession();
    vi.stubEnv("DOCKER_TLS_VERIFY", "");
    await expect(open()).rejects.toMatchObject({ code: "provider_unavailable" });
  });

  test("is reached by a context that the CLI wrote", async () => {
    vi.stubEnv("DOCKER_HOST", undefined);
    vi.stubEnv("DOCKER_CONFIG", folderOf());
    const files = ["ca", "cert", "key"].map((name) => `${name}=${remote.env.DOCKER_CERT_PATH}/${name}.pem`);
    const cli = (...args) => execFileSync("docker", ["context", ...args], { stdio: "pipe" });
    cli("create", "far", "--docker", [`host=${remote.dockerHost}`, ...files].join());
    cli("use", "far");
    await expectWorkingSession();
  });

  test("is reached through the user's ssh, whose complaints are passed on", async () => {
    const ssh = `#!/bin/sh
echo "$*" >"$0.args"
case $* in *closed.test*) echo "Permission denied (publickey)." >&2; exit 255;; esac
exec docker --host ${remote.socketHost} system dial-stdio`;
    const folder = folderOf({ ssh });
    chmodSync(join(folder, "ssh"), 0o755);
    vi.stubEnv("PATH", `${folder}:${process.env.PATH}`);
    await expectWorkingSession({ docker_host: "ssh://me@far.test:2222" });
    expect(readFileSync(join(folder, "ssh.args"), "utf8")).toMatch(
      /^-l me -p 2222 .* -- far.test docker system dial-stdio/,
    );
    await expect(open({ docker_host: "ssh://closed.test" })).rejects.toThrow("Permission denied (publickey)");
  });

  test("refuses to mount a folder that is not the same on its side", async () => {
    const folder = folderOf({ "inner/file": "here" });
    const enginePid = execFileSync("sh", ["-c", 'cat "$(dirname "$0")"/exec/docker.pid', remote.socketHost.slice(7)])
      .toString()
      .trim();
    const onEngine = (...argv) => execFileSync("nsenter", ["--target", enginePid, "--mount", ...argv]);
    onEngine("mount", "-t", "tmpfs", "other", folder);
    try {
      const refusal = { code: "unsupported", message: expect.stringContaining("does not see this machine's") };
      const mounts = [`${folder}/inner:/in`];
      await expect(open({ ...params, mounts })).rejects.toMatchObject(refusal);
      onEngine("mkdir", `${folder}/inner`);
      onEngine("touch", "-d", "2001-01-01", `${folder}/inner`);
      await expect(open({ ...params, mounts })).rejects.toMatchObject(refusal);
      await using session = await open({ ...params, mounts: [{ type: "engine-bind", source: folder, target: "/in" }] });
      expect(await output(session, "find /in")).toBe("/in\n/in/inner");
    } finally {
      onEngine("umount", folder);
    }
  });

  test("is reached by the guard as well, when PID 1 cannot end the sandbox", async () => {
    useRemote();
    const mark = createMark(client);
    using owner = startOwner({ command: "kill -STOP $(pgrep -P 1)", params: { labels: mark.labels } });
    await owner.ready();
    owner.signal("SIGKILL");
    await expect.poll(mark.list, { ...PATIENCE, timeout: 45_000 }).toEqual([]);
  });

  test("gc removes what is orphaned, and spares what is live, kept or not ours", async () => {
    await using live = await open({ ...params, setup: { dockerfile: dockerfileOf(`${from()}ENV USED=1`) } });
    const kept = await open({ ...params, keep: true, lifetime_seconds: 600 });
    await kept.close();
    const unused = await open({ ...params, setup: { dockerfile: dockerfileOf(`${from()}ENV USED=0`) } });
    const unusedImage = (await client.docker.getContainer(unused.id).inspect()).Config.Image;
    await unused.close();
    const { Labels, Image } = (await client.docker.getContainer(live.id).inspect()).Config;
    await client.docker.createContainer({ name: "theirs", Image });
    await client.docker.getContainer(kept.id).commit({ repo: "committed" });
    await client.docker.createContainer({ name: "committed", Image: "committed" });
    using owner = startOwner({ params: { ...params, network: "bridge" } });
    await owner.ready();
    const ofOwner = (await listOwned(docker, params)).find(({ ownerPid }) => ownerPid === owner.child.pid);
    owner.child.stdin.write("exit");
    await owner.exited;
    await expect
      .poll(async () => (await listOwned(docker, params)).map(({ id }) => id), PATIENCE)
      .not.toContain(ofOwner.id);
    const orphanLabels = { ...Labels, "paddock.owner": ofOwner.labels["paddock.owner"] };
    await client.docker.createContainer({ name: "orphan", Image, Labels: orphanLabels });

    const states = async () =>
      Object.fromEntries(
        (await listOwned(docker, params))
          .filter(({ kind }) => kind === "container")
          .map(({ name, state }) => [name, state]),
      );
    const spared = { [live.id]: "live", [kept.id]: "kept" };
    const removed = async (options) => {
      const report = await collectGarbage(docker, params, options);
      expect(report.failures).toEqual([]);
      return report.removed.filter(({ kind }) => kind !== "network").map(({ name }) => name);
    };
    expect(await removed({ dryRun: true })).toEqual(["orphan"]);
    expect(await states()).toEqual({ ...spared, orphan: "orphaned" });
    expect(await removed()).toEqual(["orphan"]);
    expect(await removed({ images: true })).toEqual([unusedImage]);
    expect(await states()).toEqual(spared);
    for (const name of ["theirs", "committed"]) await client.docker.getContainer(name).remove();
    await client.docker.getContainer(kept.id).remove({ force: true });
    expect(await output(live, "echo $USED")).toBe("1");
  });

  test("doctor says what works and how to get the rest", async () => {
    const diagnoses = await diagnoseProvider(docker, params);
    expect(diagnoses).toContainEqual({
      subject: "engine",
      status: "ok",
      detail: expect.stringContaining(remote.socketHost),
    });
    expect(diagnoses).toContainEqual(expect.objectContaining({ subject: "memory limits", status: "ok" }));
    expect(diagnoses).toContainEqual(
      expect.objectContaining({ subject: "GPUs", status: "missing", remedy: expect.any(String) }),
    );
  });

  test.for(["SIGTERM", "SIGKILL"])(
    "its restart by %s gives session_lost, leaves nothing, and opens again",
    async (signal) => {
      const mark = createMark(client);
      const session = await open({ ...params, labels: mark.labels });
      const running = await session.spawn("sleep 600");
      await remote.stop(signal);
      await expect(running.wait()).rejects.toMatchObject({ code: "session_lost" });
      await expect(session.exec("true")).rejects.toMatchObject({ code: "session_lost" });
      await expect(open(params)).rejects.toMatchObject({
        code: "provider_unavailable",
        message: expect.stringContaining("the engine is running"),
      });
      expect(await diagnoseProvider(docker, params)).toMatchObject([{ subject: "engine", status: "failed" }]);
      await remote.start();
      await session.close();
      expect(await mark.list()).toEqual([]);
      await expectWorkingSession(params);
    },
  );
});
