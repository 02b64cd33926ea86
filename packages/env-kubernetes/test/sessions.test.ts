import { randomUUID } from "node:crypto";
import { mkdtemp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, describe, expect, it, vi } from "vitest";
import { cluster, createNamespace, engine, paddock } from "./support/cluster.js";

const space = cluster && (await createNamespace());
afterAll(() => space?.[Symbol.asyncDispose]());
Object.assign(process.env, engine?.env);

const registry = "registry.test/paddock/built";
const ALLOWLIST = { network_mode: "allowlist", allowed_hosts: ["allowed.test"] };

async function built(instructions: string, files = {}) {
  const folder = await mkdtemp(join(space.folder, "context-"));
  for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text, { mode: 0o755 });
  await writeFile(join(folder, "Dockerfile"), `FROM ${engine.images.busybox}\n${instructions}\n`);
  return { registry, setup: { dockerfile: join(folder, "Dockerfile"), image_startup: "entrypoint" } };
}

const imageOf = ({ id }) => space.kubectl(["get", "pod", id, "--output", "jsonpath={.spec.containers[0].image}"]);

describe.skipIf(!cluster).concurrent("the bundled benchmark", () => {
  it.for(Object.entries({ oracle: 1, nop: 0 }))(
    "scores with %s, 8 at a time under a quota of 3 pods",
    async ([agent, mean]) => {
      await using own = await createNamespace();
      await own.setQuota({ pods: "3" });
      const flags = ["--task-concurrency", "8", "--output", join(own.folder, "run"), "--json"];
      const summary = await paddock(["run", "examples/benchmark", agent, ...flags], {
        ...own.params,
        image: engine.images.busybox,
      });
      expect(JSON.parse(summary)).toMatchObject({ unscored: 0, rewards: { reward: { mean, count: 8 } } });
      expect(await own.pods()).toEqual([]);
    },
  );
});

describe.skipIf(!cluster).concurrent("a pod", () => {
  it("has its params, and nothing of the cluster's", async () => {
    await using session = await space.open({
      labels: { team: "evals" },
      tolerations: [{ key: "spot", operator: "Exists", effect: "NoExecute", toleration_seconds: 5 }],
      node_selector: { "kubernetes.io/hostname": "lab" },
      resources: { cpu: 0.5, memory_mb: 64, storage_mb: 128 },
      env_variables: { A: "a", TEXT: "$(A) $$ $A" },
    });
    expect((await session.exec("env")).stdout).not.toContain("KUBERNETES");
    expect((await session.exec('echo "$TEXT"')).stdout).toBe("$(A) $$ $A\n");
    await expect(session.stat("/var/run/secrets")).rejects.toMatchObject({ code: "file_not_found" });
    const { metadata, spec } = JSON.parse(await space.kubectl(["get", "pod", session.id, "--output", "json"]));
    expect(metadata.labels.team).toBe("evals");
    expect(spec.tolerations[0]).toEqual({ key: "spot", operator: "Exists", effect: "NoExecute", tolerationSeconds: 5 });
    expect(spec.containers[0].resources.limits).toEqual({ cpu: "500m", memory: "64Mi", "ephemeral-storage": "128Mi" });
    expect(spec.activeDeadlineSeconds).toBeGreaterThan(86_000);
  });

  it("runs in its RuntimeClass, and refuses one that the cluster lacks", async () => {
    const name = space.namespace;
    await expect(space.open({ runtime_class_name: name })).rejects.toThrow(`RuntimeClass "${name}" not found`);
    await space.apply({ apiVersion: "node.k8s.io/v1", kind: "RuntimeClass", metadata: { name }, handler: "runc" });
    await using session = await space.open({ runtime_class_name: name });
    expect(await space.kubectl(["get", "pod", session.id, "--output", "jsonpath={.spec.runtimeClassName}"])).toBe(name);
  });

  it("asks for GPUs of a type", async () => {
    await using own = await createNamespace();
    const abort = new AbortController();
    const opening = own.open({ resources: { gpu: 2, gpu_type: ["H100"] } }, { signal: abort.signal, onProgress() {} });
    const { spec } = await vi.waitUntil(async () => (await own.pods())[0], 60_000);
    abort.abort();
    await expect(opening).rejects.toThrow("aborted");
    expect(spec.containers[0].resources.limits).toEqual({ "nvidia.com/gpu": "2" });
    expect(JSON.stringify(spec.affinity)).toContain(
      '{"key":"nvidia.com/gpu.product","operator":"In","values":["H100"]}',
    );
  });
});

describe.skipIf(!cluster).concurrent("images", () => {
  it("builds a Dockerfile, pushes it once, and runs its ENTRYPOINT under the policy", async () => {
    const word = randomUUID();
    const start = `#!/bin/sh\nfor host in denied allowed; do wget -q -O /tmp/$host http://$host.test/${word}; done\nexec "$@"\n`;
    const params = {
      ...(await built('COPY start /\nWORKDIR /app\nENTRYPOINT ["/start"]', { start })),
      network_policy: ALLOWLIST,
    };
    const pushes: string[] = [];
    const onProgress = ({ message }) => message.endsWith("pushing") && pushes.push(message);
    for (let round = 0; round < 2; round++) {
      await using session = await space.open(params, { onProgress });
      expect(session.workdir).toBe("/app");
      expect(await session.readText("/tmp/allowed")).toContain(word);
    }
    expect(pushes).toHaveLength(1);
    expect(engine.lab.arrivals(word).map(({ address }) => address)).not.toContain(engine.lab.addresses.denied.ipv4);
    expect(JSON.stringify(engine.lab.arrivals(word))).not.toContain("denied.test");
  });

  it("keeps an image's USER, and has root only if it is asked for", async () => {
    const params = await built('USER nobody\nENTRYPOINT ["sh", "-c", "id -u >/tmp/started; exec \\"$@\\"", "sh"]');
    await using plain = await space.open(params, { onProgress() {} });
    expect((await plain.exec("id -u")).stdout).toBe("65534\n");
    await expect(plain.exec("id -u", { user: 0 })).rejects.toMatchObject({ code: "unsupported" });
    const setup = { ...params.setup, workdir: "/work" };
    await using session = await space.open({ ...params, setup }, { needsRoot: true, onProgress() {} });
    expect((await session.exec("id -u; touch file")).stdout).toBe("65534\n");
    expect((await session.exec("id -u; stat -c %u file", { user: 0 })).stdout).toBe("0\n65534\n");
    expect(await session.readText("/tmp/started")).toBe("65534\n");

    const onProgress = vi.fn();
    const pulledSetup = { image: await imageOf(plain), image_startup: "entrypoint" };
    await using pulled = await space.open({ setup: pulledSetup }, { needsRoot: true, onProgress });
    expect((await pulled.exec("id -u")).stdout).toBe("65534\n");
    expect((await pulled.exec("id -u", { user: 0 })).stdout).toBe("0\n");
    expect(onProgress.mock.lastCall[0].message).toContain("runs as root");
  });

  it("skips an ENTRYPOINT that is only a shell, and quotes one that fails", async () => {
    await using session = await space.open(await built('ENTRYPOINT ["/bin/sh"]'), { onProgress() {} });
    expect((await session.exec("echo up")).stdout).toBe("up\n");
    await using pulled = await space.open({ setup: { image: await imageOf(session), image_startup: "entrypoint" } });
    expect((await pulled.exec("echo up")).stdout).toBe("up\n");
    const failing = await built('ENTRYPOINT ["sh", "-c", "echo last-words; sleep 2; exit 3"]');
    await expect(space.open(failing, { onProgress() {} })).rejects.toThrow(/exited with code 3: "last-words"/);
  });

  it("waits for a Dockerfile's HEALTHCHECK", async () => {
    const entrypoint = 'ENTRYPOINT ["sh", "-c", "(sleep 8; : >/tmp/up) & exec \\"$@\\"", "sh"]';
    await using session = await space.open(await built(`${entrypoint}\nHEALTHCHECK CMD test -e /tmp/up`), {
      onProgress() {},
    });
    await session.stat("/tmp/up");
    const sick = await built("HEALTHCHECK --interval=1s --retries=1 CMD echo sick; exit 4");
    await expect(space.open(sick, { onProgress() {} })).rejects.toMatchObject({
      code: "healthcheck_failed",
      message: expect.stringContaining('code 4: "sick'),
    });
  });

  it("goes on after a command has removed the image's WORKDIR", async () => {
    await using session = await space.open(await built("WORKDIR /app"), { onProgress() {} });
    await session.exec("rmdir /app");
    expect((await session.exec("ls -d /app /tmp", { cwd: "/", user: "nobody" })).stdout).toBe("/tmp\n");
  });

  it("tells a missing image from a missing login, and uses a pull secret", async () => {
    await expect(space.open({ image: "registry.test/absent:1" })).rejects.toMatchObject({
      code: "image_not_found",
      retryable: false,
    });
    const { reference: image, marker } = await engine.lab.publishImage("login");
    await expect(space.open({ image })).rejects.toMatchObject({ code: "auth" });
    const { host, username, password } = engine.lab.registries.login;
    const login = [`--docker-server=${host}`, `--docker-username=${username}`, `--docker-password=${password}`];
    await space.kubectl(["create", "secret", "docker-registry", "login", ...login]);
    await using session = await space.open({ image, image_pull_secrets: ["login"] });
    expect(await session.readText("/marker")).toBe(marker);
  });
});

describe.skipIf(!cluster).concurrent("the gateway", () => {
  it("gives the task's container none of its privileges, and lists a blocked name once", async () => {
    await using session = await space.open({ image: engine.images.debian, network_policy: ALLOWLIST });
    expect((await session.exec("nft list ruleset")).stderr).toContain("Operation not permitted");
    expect((await session.exec("ps -eo comm")).stdout).not.toContain("node");
    expect((await session.exec("curl -sSf https://allowed.test/")).exitCode).toBe(0);
    await session.exec("curl http://denied.test/");
    expect((await session.networkEvents()).events.map(({ host }) => host)).toEqual(["denied.test"]);
    // A process that happens to have the filter's user is held to the policy like any other.
    const asFilter = await session.exec(["curl", "-m", "20", `http://${engine.lab.addresses.denied.ipv4}/`], {
      user: "61847:61847",
    });
    expect(asFilter.exitCode).toBe(7);
  });

  it("is added to a public pod when a policy is first set", async () => {
    await using session = await space.open();
    const download = async () => (await session.exec("wget -q -O /dev/null http://allowed.test/")).exitCode;
    expect(await download()).toBe(0);
    await session.setNetworkPolicy("no-network");
    expect(await download()).toBe(1);
  });

  it("refuses a policy where the namespace forbids its capabilities, and still carries endpoints", async () => {
    await using own = await createNamespace();
    await own.kubectl(["label", "namespace", own.namespace, "pod-security.kubernetes.io/enforce=baseline"]);
    await expect(own.open({ network_policy: "no-network" })).rejects.toMatchObject({
      code: "unsupported",
      message: expect.stringContaining("NET_ADMIN"),
    });
    await using session = await own.open();
    await session.exec("echo served >/tmp/index.html; httpd -p 8000 -h /tmp");
    expect(await (await fetch((await session.endpoint(8000)).url)).text()).toBe("served\n");
  });

  it("refuses a policy that its image cannot enforce", async () => {
    const opening = space.open({ network_policy: "no-network", gateway_image: engine.images.busybox });
    await expect(opening).rejects.toMatchObject({
      code: "open_failed",
      retryable: false,
      message: expect.stringContaining("gateway_image"),
    });
  });
});
