import { mkdir, mkdtemp, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { afterAll, describe, expect, it, vi } from "vitest";
import { cluster, createNamespace, engine, paddock } from "./support/cluster.js";
import { startProxy } from "./support/proxy.js";

const space = cluster && (await createNamespace());
afterAll(() => space?.[Symbol.asyncDispose]());
Object.assign(process.env, engine?.env);

const PATIENTLY = { timeout: 120_000, interval: 500 };
const registry = "registry.test/paddock/services";
const image = engine?.images.busybox;

async function folderOf(files: Record<string, string>): Promise<string> {
  const folder = await mkdtemp(join(space.folder, "files-"));
  for (const [name, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), text, { mode: 0o755 });
  }
  return folder;
}

async function dockerfileOf(instructions: string): Promise<string> {
  return join(await folderOf({ Dockerfile: `FROM ${image}\n${instructions}\n` }), "Dockerfile");
}

const side = (script: string, more = {}) => ({ image, command: ["sh", "-c", script], ...more });
const open = (services: object, { setup = {}, ...more } = {}) =>
  space.open({ registry, setup: { image, services, ...setup }, ...more }, { onProgress() {} });

describe.skipIf(!cluster).concurrent("services", () => {
  it("runs an image's own program as its USER, with its check, its files in a volume and every variable", async () => {
    const dockerfile = await dockerfileOf(`RUN mkdir -m 750 /data && echo seed >/data/seed && chown -R nobody /data
USER nobody
WORKDIR /data
HEALTHCHECK --interval=1s --retries=100 CMD test -e ready
ENTRYPOINT ["sh", "-c", "id -u >/dev/stdout; sleep 3; : >ready; exec \\"$@\\"", "sh"]
CMD ["sleep", "1000"]`);
    const data = { type: "volume", source: "data", target: "/data" };
    const empty = { type: "volume", target: "/empty" };
    const memory = { type: "tmpfs", target: "/memory", options: "size=1m" };
    await using session = await open({
      my_db: { dockerfile, mounts: [data] },
      printer: { image, command: ["env"], env: { "node.name": "$(A) $$" } },
      main: {
        depends_on: { my_db: "healthy", printer: "completed" },
        mounts: [{ ...data, read_only: true }, empty, memory],
        extra_hosts: { "other.test": "192.0.2.1" },
        command: ["ls", "/data"],
      },
    });
    expect((await session.service("my_db").log()).text).toBe("65534\n");
    expect((await session.service("my_db").exec("id -u; pwd")).stdout).toBe("65534\n/data\n");
    const { text } = await session.service("printer").log();
    expect(text).toContain("node.name=$(A) $$\n");
    expect(text).not.toMatch(/KUBERNETES|_pd_/);
    await vi.waitFor(async () => expect((await session.service("main").log()).text).toBe("ready\nseed\n"), PATIENTLY);
    expect((await session.exec("stat -c '%u %a' /data /empty")).stdout).toBe("65534 750\n0 755\n");
    expect((await session.exec("touch /data/new")).stderr).toContain("Read-only");
    expect((await session.exec("head -c 2000000 /dev/zero >/memory/big")).exitCode).toBe(1);
    const hosts = await session.readText("/etc/hosts");
    expect(hosts).toMatch(/^192\.0\.2\.1\tother\.test$/m);
    expect(hosts).toMatch(/^10\.[\d.]+\tmy_db$/m);
  });

  it("restarts a program with its files, reads a stopped service, and goes on without main", async () => {
    const folder = await folderOf({ "in/file": "copied\n" });
    await using session = await open({
      flaky: side("echo run >>/runs; [ $(wc -l </runs) -ge 3 ] && exec sleep 1000; exit 1", { restart: "on-failure" }),
      reader: side("sleep 1000 & echo $! >/child; until [ -e /go ]; do sleep 0.2; done; exit 5", {
        mounts: [{ type: "copy", source: join(folder, "in/file"), target: "/file" }],
      }),
      main: { mounts: [{ type: "copy", source: folder, target: "/copy" }] },
    });
    const [flaky, reader] = [session.service("flaky"), session.service("reader")];
    await vi.waitFor(async () => expect(await flaky.readText("/runs")).toBe("run\nrun\nrun\n"), PATIENTLY);
    await session.exec(
      "echo changed >>/copy/in/file; (while :; do date +%s%N >>/copy/in/file; sleep 0.1; done) &>/dev/null &",
    );
    await session.service("main").stop();
    const written = await reader.readText("/file");
    expect(written).toMatch(/^copied\nchanged\n/);
    expect((await reader.exec("sleep 1; cat /file")).stdout).toBe(written);

    await expect(reader.exec(": >/go; sleep 100")).rejects.toMatchObject({ code: "service_stopped" });
    expect(await reader.exitCode()).toBe(5);
    await reader.download("/file", join(folder, "saved"));
    expect(await readFile(join(folder, "saved"), "utf8")).toBe(written);
    await expect(reader.download("/absent", join(folder, "absent"))).rejects.toMatchObject({ code: "file_not_found" });
    expect(await readFile(join(folder, "in/file"), "utf8")).toBe("copied\n");
    await flaky.stop();
    expect(await flaky.exitCode()).toBe(137);
  });

  it("refuses two images that expose one port, and a storage limit that would count a service's files", async () => {
    const dockerfile = await dockerfileOf("EXPOSE 80");
    await expect(open({ one: { dockerfile }, two: { dockerfile } })).rejects.toMatchObject({
      code: "unsupported",
      message: expect.stringContaining("80/tcp"),
    });
    await expect(open({ one: side("true") }, { resources: { storage_mb: 64 } })).rejects.toMatchObject({
      code: "unsupported",
      message: expect.stringContaining("storage_mb"),
    });
  });

  it("names a service whose image has no shell", async () => {
    const dockerfile = await dockerfileOf("RUN rm /bin/sh");
    await expect(open({ bare: { dockerfile } })).rejects.toMatchObject({ code: "open_failed", service: "bare" });
  });

  it("ends the session, unscored, when its connections break", async () => {
    using proxy = await startProxy(space);
    await using session = await open({ db: side("exec sleep 1000") }, { kubeconfig: proxy.kubeconfig });
    proxy.cutExecs();
    await vi.waitFor(
      () => expect(session.service("db").exitCode()).rejects.toMatchObject({ code: "session_lost", fromInside: false }),
      PATIENTLY,
    );
  });

  it.for(Object.entries({ oracle: 1, nop: 0 }))("scores a Compose task with %s", async ([agent, mean]) => {
    const task = await folderOf({
      "instruction.md": "Save what http://api:8080/ says in /tmp/answer.",
      "task.toml": 'version = "1.0"\n',
      "environment/Dockerfile": `FROM ${image}\nENTRYPOINT ["sh", "-c", ": >/tmp/prepared; exec \\"$@\\"", "sh"]\n`,
      "environment/site/index.html": "42\n",
      "environment/docker-compose.yaml": `services:
  main:
    depends_on: { api: { condition: service_healthy } }
  api:
    image: ${image}
    command: httpd -f -p 8080 -h /site
    volumes: ["./site:/site:ro"]
    healthcheck: { test: "wget -q -O - http://127.0.0.1:8080/", interval: 1s, retries: 100 }
`,
      "solution/solve.sh": "#!/bin/sh\nwget -q -O /tmp/answer http://api:8080/\n",
      "tests/test.sh": `#!/bin/sh
if [ -e /tmp/prepared ] && [ "$(cat /tmp/answer)" = 42 ]; then echo 1; else echo 0; fi >/logs/verifier/reward.txt
`,
    });
    const flags = ["--output", join(space.folder, `run-${agent}`), "--json"];
    const summary = await paddock(["run", task, agent, ...flags], { ...space.params, registry });
    expect(JSON.parse(summary)).toMatchObject({ unscored: 0, rewards: { reward: { mean, count: 1 } } });
  });
});
