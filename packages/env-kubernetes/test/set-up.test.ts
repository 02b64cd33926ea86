import { readFile, writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { loadYaml } from "@kubernetes/client-node";
import { openSession, resolveSpec } from "@paddock/core";
import { afterAll, afterEach, describe, expect, it, vi } from "vitest";
import { RIGHTS } from "../src/diagnose.js";
import kubernetes from "../src/index.js";
import { cluster, createNamespace, ROLE_FILE } from "./support/cluster.js";

const space = cluster && (await createNamespace());
afterAll(() => space?.[Symbol.asyncDispose]());
afterEach(() => vi.unstubAllEnvs());

const diagnose = (params: object) => kubernetes.diagnose(resolveSpec(kubernetes, [{ name: "test", params }]).params);

describe("params", () => {
  it.for([
    ["setup.dockerfile", { setup: { dockerfile: "Dockerfile" } }],
    ["setup.image_startup", { setup: { image: "a", image_startup: "command" } }],
    ["gateway_image", { image: "a", run_network_policy: "no-network" }],
    ["resources.memory_mb", { image: "a", run_resources: { memory_mb: 64 } }],
    ["registry", { image: "a", registry: "registry.test/a:tag" }],
    ["labels", { image: "a", labels: { "paddock.owner": "me" } }],
  ])("refuses %s before it looks for a cluster", async ([field, params]) => {
    vi.stubEnv("PADDOCK_GATEWAY_IMAGE", "");
    const opening = openSession(kubernetes, { kubeconfig: "/absent", ...params });
    await expect(opening).rejects.toThrow(field);
  });

  it.for([
    ["db.hostname", { hostname: "db" }],
    ["db.ulimits", { ulimits: { nofile: { soft: 1, hard: 1 } } }],
    ["db.privileged", { privileged: true }],
    ["db.tty", { tty: true }],
    ["db.mounts.0", { mounts: [{ type: "bind", source: "/a", target: "/a" }] }],
    ["db.mounts.0", { mounts: [{ type: "tmpfs", options: "noexec", target: "/a" }] }],
    ["main.networks", { networks: { back: {} } }],
    ["db.networks", { networks: { default: { internal: true } } }],
    ["db.dockerfile", { image: undefined, dockerfile: "Dockerfile" }],
    ["db.platform", { platform: "linux/arm64" }],
  ])("refuses the service setting %s, which one pod cannot honour", async ([field, settings]) => {
    const setup = { image: "a", services: { db: { image: "b", ...settings } } };
    const opening = openSession(kubernetes, {
      kubeconfig: "/absent",
      gateway_image: "g",
      platform: "linux/amd64",
      setup,
    });
    await expect(opening).rejects.toMatchObject({ code: "unsupported", message: expect.stringContaining(field) });
  });

  it("says where it looked for a kubeconfig", async () => {
    vi.stubEnv("KUBECONFIG", "/absent").stubEnv("KUBERNETES_SERVICE_HOST", "");
    expect(await diagnose({})).toMatchObject([{ status: "failed", detail: expect.stringContaining("/absent") }]);
  });

  it("has doctor check the rights of the shipped Role", async () => {
    const { rules } = loadYaml(await readFile(ROLE_FILE, "utf8"));
    const granted = rules.flatMap(({ resources, verbs }) => resources.map((resource) => ({ resource, verbs })));
    expect(RIGHTS).toMatchObject(granted);
  });
});

describe.skipIf(!cluster)("finding the cluster", () => {
  async function save(name: string, content: object | string): Promise<string> {
    await writeFile(join(space.folder, name), typeof content === "string" ? content : JSON.stringify(content));
    return join(space.folder, name);
  }

  it("names a missing right", async () => {
    await using own = await createNamespace();
    expect((await diagnose(own.params)).slice(0, 2)).toMatchObject([
      { status: "ok" },
      { subject: "rights", status: "ok" },
    ]);
    await own.kubectl(["patch", "role", "paddock", "--type=json", '--patch=[{"op":"remove","path":"/rules/1"}]']);
    const failed = (await diagnose(own.params)).filter(({ status }) => status === "failed");
    expect(failed).toMatchObject([{ detail: `You may not get, create pods/exec in ${own.namespace}` }]);
    await expect(own.open()).rejects.toMatchObject({ code: "auth", message: expect.stringContaining("pods/exec") });
  });

  it("merges KUBECONFIG as kubectl does, and takes another context", async () => {
    const context = (name: string, namespace: string) => ({
      name,
      context: { cluster: "lab", user: "tester", namespace },
    });
    const first = `\uFEFFcurrent-context: mine\r\ncontexts: ${JSON.stringify([context("mine", "first")])}\r\n`;
    const second = { ...space.config, contexts: [context("mine", "second"), context("lab", "third")] };
    const files = ["/absent", await save("empty", ""), await save("first", first), await save("second", second)];
    vi.stubEnv("KUBECONFIG", files.join(delimiter));
    expect((await diagnose({}))[0].detail).toMatch(/namespace first$/);
    expect((await diagnose({ context: "lab" }))[0].detail).toMatch(/namespace third$/);
    expect((await diagnose({ context: "other" }))[0].detail).toContain("Choose one of: mine, lab");
  });

  it("runs a credential plug-in once for many requests", async () => {
    const credential = await save("credential", { kind: "ExecCredential", status: { token: space.token } });
    const runs = join(space.folder, "runs");
    const exec = { command: "sh", args: ["-c", 'echo run >>"$0"; cat "$1"', runs, credential] };
    const kubeconfig = await save("plug-in", { ...space.config, users: [{ name: "tester", user: { exec } }] });
    expect(await diagnose({ kubeconfig })).toContainEqual(expect.objectContaining({ subject: "rights", status: "ok" }));
    expect(await readFile(runs, "utf8")).toBe("run\n");
  });

  it("reports a token that is refused, without quoting it", async () => {
    const kubeconfig = await save("stale", {
      ...space.config,
      users: [{ name: "tester", user: { token: "stale-token" } }],
    });
    const findings = await diagnose({ kubeconfig });
    expect(findings).toMatchObject([{ subject: "credentials", status: "failed" }]);
    expect(JSON.stringify(findings)).not.toContain("stale-token");
  });
});
