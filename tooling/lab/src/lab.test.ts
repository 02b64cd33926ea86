import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { promisify } from "node:util";
import { describe, expect, it } from "vitest";
import { findLab, seededDigest, startPrivateEngine } from "./index.js";

const found = findLab();

async function docker(engine, ...args) {
  const { stdout } = await promisify(execFile)("docker", args, { env: { ...process.env, ...engine.env } });
  return stdout.trim();
}

const inDebian = (script, ...flags) =>
  docker(found, "run", "--rm", ...flags, found.images.debian, "bash", "-euo", "pipefail", "-c", script);

const PROBES = `
  for family in 4 6; do
    curl -$family -fsS https://api.allowed.test:9443/
    curl -$family -fsS http://shared.test/
  done`;

function expectProbesAnswered(output) {
  const { ipv4, ipv6 } = found.lab.addresses.allowed;
  expect(output.split("\n").map((line) => JSON.parse(line))).toMatchObject(
    [ipv4, ipv6].flatMap((address) => [
      { address, port: 9443, serverName: "api.allowed.test", host: "api.allowed.test:9443" },
      { address, port: 80, serverName: null, host: "shared.test" },
    ]),
  );
}

describe.skipIf(!found).concurrent("the lab", () => {
  it.each([
    ["runOnEngineHost", "uplink"],
    ["runOnInternet", "lan"],
  ])("has no route out (%s)", async (runner, link) => {
    const ip = async (...args) => JSON.parse(await found.lab[runner](["ip", "-json", "-details", ...args]));
    const routes = [
      ...(await ip("-4", "route", "show", "table", "all")),
      ...(await ip("-6", "route", "show", "table", "all")),
    ];
    expect(routes.map(({ dst }) => dst)).not.toContain("default");

    // The other routes are to local addresses and to the containers' bridges.
    const outward = routes.filter(({ type, dev, gateway }) => type === "unicast" && (gateway || dev === link));
    expect(outward).not.toEqual([]);
    for (const { dst } of outward) {
      expect(dst).toMatch(/^((198\.51\.100|203\.0\.113)\.0\/24|169\.254\.77\.1|(2001:db8:(1:)?|fe80:):\/64)$/);
    }
    const kinds = (await ip("link")).filter(({ ifname }) => ifname !== "lo").map(({ linkinfo }) => linkinfo?.info_kind);
    expect(kinds).toContain("veth");
    expect(kinds, "a physical interface has no kind").not.toContain(undefined);
  });

  it("serves the default bridge on IPv4 and IPv6", async () => {
    expectProbesAnswered(await inDebian(PROBES));
  });

  it("serves a user-defined network on IPv4 and IPv6", async () => {
    const id = randomUUID();
    const network = `lab-test-${id}`;
    await docker(found, "network", "create", "--ipv6", `--subnet=fd00:7e57:${id.slice(0, 4)}::/64`, network);
    try {
      expectProbesAnswered(await inDebian(PROBES, "--network", network));
    } finally {
      await docker(found, "network", "rm", network);
    }
  });

  it("answers and logs look-ups and datagrams", async () => {
    const id = randomUUID();
    const output = await inDebian(`
      dig +short ${id}.denied.test A
      dig +short +tcp ${id}.loopback.test AAAA
      dig +short alias.test
      dig ${id}.absent.test | grep -o NXDOMAIN
      echo ${id} | nc -u -W1 -w30 -6 denied.test 7`);
    expect(output.split("\n")).toEqual(["203.0.113.20", "::1", "other.test.", "203.0.113.30", "NXDOMAIN", id]);
    expect(found.lab.dnsQueries(id).map(({ name }) => name)).toEqual(
      ["denied", "loopback", "absent"].map((zone) => `${id}.${zone}.test`),
    );
    expect(found.lab.arrivals(id).at(-1)).toMatchObject({ kind: "udp", address: "2001:db8::20" });
  });

  it("serves git, pip, streams, sockets and the host's server", async () => {
    const output = await inDebian(`
      git clone -q --depth 1 https://allowed.test/repo.git /repo && cat /repo/README.md
      pip install -q --index-url https://pypi.allowed.test/simple lab-greeting
      python3 -c 'import lab_greeting; print(lab_greeting.GREETING)'
      curl -fsS 'https://allowed.test/bytes?size=1000001&seed=a' | curl -fsS -T - http://other.test:8081/digest
      head -2 <(curl -sN http://link-local.test/endless)
      echo echoed | nc -N allowed.test 2525
      node --experimental-websocket -e '
        const socket = new WebSocket("wss://allowed.test/");
        socket.onopen = () => socket.send("over a WebSocket");
        socket.onmessage = ({ data }) => { console.log(data); socket.close(); };'
      curl -fsS http://host.test:11434/ | grep -o '"port":[0-9]*'`);
    expect(output.split(/\r?\n/)).toEqual([
      "hello from the lab",
      "hello from the lab",
      JSON.stringify({ bytes: 1_000_001, sha256: seededDigest(1_000_001, "a") }),
      ...["1", "2", "220 lab ready", "echoed", "over a WebSocket", '"port":11434'],
    ]);
  });

  it("gives a test an engine of its own, over TLS, that pulls from the registries and survives a crash", async () => {
    await using engine = await startPrivateEngine({ transport: "tls" });
    const [open, guarded] = await Promise.all([engine.lab.publishImage("open"), engine.lab.publishImage("login")]);
    await expect(docker(engine, "pull", guarded.reference)).rejects.toThrow("no basic auth credentials");
    await docker(engine, "run", "--detach", "--name=sleeper", open.reference, "sleep", "600");
    expect(await docker(engine, "exec", "sleeper", "cat", "/marker")).toBe(open.marker);

    await engine.stop("SIGKILL");
    await expect(docker(engine, "ps")).rejects.toThrow("Cannot connect");
    await engine.start();
    expect(await docker(engine, "inspect", "--format={{.State.Status}}", "sleeper")).toBe("exited");

    await engine.close();
    await expect(docker({ env: { DOCKER_HOST: engine.dockerHost } }, "ps")).rejects.toThrow("Cannot connect");
  });
});
