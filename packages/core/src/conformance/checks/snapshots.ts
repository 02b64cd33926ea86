import assert from "node:assert/strict";
import type { Snapshot } from "../../contract/session.js";
import type { Checks } from "../check.js";
import type { Kit } from "../kit.js";
import { eventually, output, refusal, refusedCall } from "../observe.js";

async function isListed(kit: Kit, snapshot: Snapshot): Promise<boolean | undefined> {
  const resources = await kit.provider.inventory?.list(kit.spec().params);
  return resources?.some(({ id, name }) => id === snapshot.id || name === snapshot.id);
}

export const snapshotChecks: Checks = {
  async "sets up once and forks, with no shared writes"(kit) {
    const origin = await kit.open({ env_variables: { KIT_ORIGIN: "set" } });
    if (!kit.capabilities.snapshots) return refusedCall(origin.snapshot(), "snapshot()");
    await origin.writeFile("state", "set up\n", { mode: 0o750 });
    await output(origin, "ln -s state link; sleep 90 >/dev/null 2>&1 &");
    const snapshot = await origin.snapshot();
    kit.defer(() => snapshot.remove());
    await output(origin, "echo origin >>state");
    await origin.close();
    const forks = await Promise.all([0, 1].map(() => kit.open({ setup: { snapshot: snapshot.id } })));
    for (const [index, fork] of forks.entries()) await output(fork, `echo ${index} >>link`);
    for (const [index, fork] of forks.entries()) {
      assert.equal(fork.workdir, origin.workdir);
      assert.equal(await fork.readText("state"), `set up\n${index}\n`);
      assert.equal((await fork.stat("state")).mode, 0o750);
      assert.equal(
        await output(fork, "echo ${KIT_ORIGIN:-unset}"),
        "unset\n",
        "the origin's variables are in the fork",
      );
    }
    return "two forks of a closed session had its files as they were, none of its variables, and only their own writes";
  },

  async "removes a snapshot, and its forks go on"(kit) {
    if (!kit.capabilities.snapshots) return refusal(kit, { setup: { snapshot: "paddock-kit-absent" } });
    const origin = await kit.open();
    await origin.writeFile("state", "set up");
    const snapshot = await origin.snapshot();
    kit.defer(() => snapshot.remove());
    const wasListed = await isListed(kit, snapshot);
    const fork = await kit.open({ setup: { snapshot: snapshot.id } });
    await snapshot.remove();
    await snapshot.remove();
    assert.equal(await fork.readText("state"), "set up");
    await fork.close();
    await eventually(async () => !(await isListed(kit, snapshot)), "the provider still lists the snapshot");
    await assert.rejects(kit.open({ setup: { snapshot: snapshot.id } }), "a session opened from a removed snapshot");
    return `a fork outlived the removal; nothing opened from it afterwards${wasListed ? ", and it left the provider's list" : ""}`;
  },
};
