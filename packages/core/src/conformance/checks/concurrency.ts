import assert from "node:assert/strict";
import type { EnvironmentSession } from "../../contract/session.js";
import type { Checks } from "../check.js";
import { fetchId, serveId } from "../http-server.js";
import type { Kit } from "../kit.js";
import { output, refusedCall } from "../observe.js";

const ROUNDS = 10;

function openMany(kit: Kit): Promise<EnvironmentSession[]> {
  return Promise.all(Array.from({ length: kit.sizes.parallelSessions }, () => kit.open()));
}

export const concurrencyChecks: Checks = {
  async "gives overlapping commands their own results"(kit) {
    const session = await kit.open();
    const { parallelCommands } = kit.sizes;
    const lane = async (_: unknown, index: number): Promise<void> => {
      for (let round = 0; round < ROUNDS; round++) {
        const { stdout, exitCode } = await session.exec(`echo ${index}.${round}; exit 23`);
        assert.deepEqual({ stdout, exitCode }, { stdout: `${index}.${round}\n`, exitCode: 23 });
      }
    };
    await Promise.all(Array.from({ length: parallelCommands }, lane));
    return `${parallelCommands * ROUNDS} commands, ${parallelCommands} at once, each gave its own line and the code 23`;
  },

  async "runs commands side by side"(kit) {
    const session = await kit.open();
    const meet = (own: string, other: string): Promise<string> =>
      output(session, `: >${own}; n=0; until [ -e ${other} ]; do [ $((n += 1)) -lt 1200 ] || exit 1; sleep 0.1; done`);
    await Promise.all([meet("left", "right"), meet("right", "left")]);
    return "two commands that each wait for the other both ended";
  },

  async "keeps sessions apart"(kit) {
    const sessions = await openMany(kit);
    const paths = kit.capabilities.isolated ? ["owner", "/tmp/paddock-kit-owner"] : ["owner"];
    for (const path of paths) {
      await Promise.all(sessions.map((session) => session.writeFile(path, session.id)));
      for (const session of sessions) assert.equal(await session.readText(path), session.id, `sessions share ${path}`);
    }
    const [first, ...others] = sessions;
    await first?.close();
    for (const session of others) assert.equal(await output(session, "cat owner"), session.id);
    await Promise.all(others.map((session) => session.close()));
    assert.deepEqual((await kit.listed()) ?? [], [], "sandboxes are left after close");
    return `${sessions.length} sessions that opened at once each had their own files, and closing one spared the others`;
  },

  async "gives each session its own endpoint"(kit) {
    if (!kit.capabilities.endpoints)
      return refusedCall((await kit.open()).endpoint(kit.sizes.endpointPort), "endpoint()");
    const sessions = await openMany(kit);
    const endpoints = await Promise.all(sessions.map((session) => serveId(kit, session)));
    assert.deepEqual(
      await Promise.all(endpoints.map(fetchId)),
      sessions.map(({ id }) => id),
    );
    return `${sessions.length} servers each answered with their own session's id`;
  },
};
