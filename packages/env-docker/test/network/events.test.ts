import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { isPodman, open, output } from "../support/engine.js";
import { allow, lab, labEngine, openWithTools, outcomes, passes, probe, python } from "./support.js";

describe.skipIf(!lab).concurrent("networkEvents", () => {
  const { denied } = lab?.addresses ?? {};
  const event = (phase, host, port, protocol, count = 1) => ({
    phase,
    host,
    port,
    protocol,
    count,
    time: expect.any(String),
  });
  let holdsGateway;
  beforeAll(async () => {
    holdsGateway = await open({ network_policy: "allowlist" });
  });
  afterAll(() => holdsGateway?.close());

  it("lists what was blocked and nothing else, by phase, also after close", async () => {
    const session = await openWithTools({ network_policy: allow("allowed.test"), run_network_policy: "no-network" });
    await outcomes(session, {
      allowed: probe.curl("https://allowed.test/"),
      name: probe.lookUp("denied.test"),
      tls: probe.curl("--connect-to ::allowed.test: https://shared.test/"),
      host: probe.curl("-H 'Host: shared.test' http://allowed.test:8081/"),
      tcp: `for i in 1 2 3; do nc -z ${denied.ipv4} 22; done`,
      ipv6: probe.tcp(denied.ipv6),
      udp: probe.udp(denied.ipv4),
      ping: probe.ping(denied.ipv4),
    });
    const inSetup = [
      event("setup", "denied.test", null, "dns"),
      event("setup", "shared.test", 443, "tcp"),
      event("setup", "shared.test", 8081, "tcp"),
      event("setup", denied.ipv4, 22, "tcp", 3),
      event("setup", denied.ipv6, 7, "tcp"),
      event("setup", denied.ipv4, 7, "udp"),
      event("setup", denied.ipv4, null, "icmp"),
    ];
    expect(new Set((await session.networkEvents()).events)).toEqual(new Set(inSetup));
    await session.enterPhase("run");
    await outcomes(session, { name: probe.lookUp("allowed.test"), tcp: `nc -z ${denied.ipv4} 22` });
    await session.close();

    const { events, droppedCount } = await session.networkEvents();
    const inRun = [event("run", "allowed.test", null, "dns"), event("run", denied.ipv4, 22, "tcp")];
    expect(new Set(events)).toEqual(new Set([...inSetup, ...inRun]));
    expect(droppedCount).toBe(0);
  });

  it("dates an event by the attempt, not by the reading", async () => {
    await using session = await openWithTools({ network_policy: "no-network" });
    const startedAt = Date.now();
    await session.exec(`dig denied.test; nc -z ${denied.ipv4} 22; sleep 4`);
    const readAt = Date.now();
    const { events } = await session.networkEvents();
    const slackMs = Date.now() - readAt;
    expect(events).toHaveLength(2);
    for (const { time } of events) {
      expect(Date.parse(time)).toBeGreaterThan(startedAt - 1000);
      expect(Date.parse(time)).toBeLessThan(readAt - 2000 + slackMs);
    }
  });

  it("stays bounded under a flood, counts all of it, and has room in the next phase", async () => {
    await using session = await openWithTools({ network_policy: "no-network" });
    const flood = python(`for port in range(1000, 6000):
    socket.socket().connect_ex(("${denied.ipv4}", port))
    s = socket.socket(socket.AF_INET, socket.SOCK_DGRAM); s.connect(("${lab.addresses.dns.ipv4}", 53))
    s.send(bytes([0, 1, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 4]) + str(port).encode() + bytes([0, 0, 1, 0, 1])); s.recv(512)`);
    await output(session, flood);
    const { events, droppedCount } = await session.networkEvents();
    expect(events.length).toBeLessThanOrEqual(200);
    expect(events.reduce((sum, { count }) => sum + count, droppedCount)).toBe(10_000);

    await session.enterPhase("run");
    await passes(session, `nc -z ${denied.ipv4} 22`);
    expect((await session.networkEvents()).events.at(-1)).toEqual(event("run", denied.ipv4, 22, "tcp"));
  });

  it("keeps a hostile name from steering a terminal", async () => {
    await using session = await openWithTools({ network_policy: "no-network" });
    await session.exec(["dig", "a\\027c\\010b.test"]);
    expect((await session.networkEvents()).events).toEqual([event("setup", "a?c?b.test", null, "dns")]);
  });

  it.skipIf(isPodman)("has none for a session that is no-network throughout, unless asked", async () => {
    await using session = await open({ image: labEngine.images.debian, network_policy: "no-network" });
    expect(await passes(session, probe.tcp(denied.ipv4))).toBe(false);
    expect(await session.networkEvents()).toEqual({ events: [], droppedCount: 0 });
  });
});
