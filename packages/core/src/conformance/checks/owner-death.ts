import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { messageOf } from "../../errors.js";
import { listOwned } from "../../ownership/inventory.js";
import { loadProvider } from "../../plugins/load-provider.js";
import { type Checks, unverified } from "../check.js";
import type { Kit } from "../kit.js";
import { eventually } from "../observe.js";
import { seeListed } from "./cleanup.js";

const GONE_WITHIN_MS = 10_000;

/** A program that opens a session, prints its id and waits. Its params come on stdin, since they may hold secrets. */
const OWNER = `import { createInterface } from "node:readline";
const lines = createInterface({ input: process.stdin }).on("close", () => process.exit(1))[Symbol.asyncIterator]();
const { core, name, layers } = JSON.parse((await lines.next()).value);
const { loadProvider, openSession, resolveSpec } = await import(core);
const provider = await loadProvider(name);
const session = await openSession(provider, resolveSpec(provider, layers));
await session.exec("sleep 90 >/dev/null 2>&1 &");
console.log("opened " + session.id);
await lines.next();
throw new Error("uncaught");`;

interface Owner {
  sessionId: string;
  die(death: NodeJS.Signals | "exception"): Promise<void>;
}

export async function startOwner(kit: Kit, params?: object): Promise<Owner> {
  const name = kit.settings.providerModule ?? kit.provider.id;
  if (!kit.provider.inventory) unverified("the provider has no inventory to ask");
  await loadProvider(name).catch((error: unknown) =>
    unverified(`set providerModule for a child process: ${messageOf(error)}`),
  );
  const core = pathToFileURL(createRequire(import.meta.url).resolve("@paddock/core")).href;
  const child = spawn(process.execPath, ["--input-type=module", "-e", OWNER]);
  const exit = once(child, "exit");
  const said = text(child.stderr);
  kit.defer(() => {
    child.kill("SIGKILL");
    return exit;
  });
  // The child's exit, with its stderr, reports why it did not read.
  child.stdin.on("error", () => {}).write(`${JSON.stringify({ core, name, layers: kit.layers(params) })}\n`);
  for await (const line of createInterface({ input: child.stdout })) {
    if (!line.startsWith("opened ")) continue;
    const sessionId = line.slice("opened ".length);
    kit.sessionIds.push(sessionId);
    await seeListed(kit, sessionId);
    const die: Owner["die"] = async (death) => {
      if (death === "exception") child.stdin.write("\n");
      else child.kill(death);
      const [exitCode, signal] = await exit;
      assert.equal(signal ?? exitCode, death === "exception" ? 1 : death, "the owner did not die as it should");
    };
    return { sessionId, die };
  }
  return assert.fail(`a child process could not open a session: ${await said}`);
}

export async function seeGone(kit: Kit, sessionId: string, death: string, containerCount = 1): Promise<void> {
  const isGone = async (): Promise<boolean> => (await kit.listed([sessionId]))?.length === 0;
  await eventually(isGone, `the sandbox outlived its owner's death by ${death}`, containerCount * GONE_WITHIN_MS);
}

export const ownerDeathChecks: Checks = {
  async "leaves nothing when its owner is interrupted or crashes"(kit) {
    for (const death of ["SIGINT", "SIGTERM", "exception"] as const) {
      const owner = await startOwner(kit);
      await owner.die(death);
      await seeGone(kit, owner.sessionId, death);
    }
    return "after SIGINT, SIGTERM and an uncaught exception, the provider's list no longer had the owner's sandbox";
  },

  async "is gone or collectable when its owner is killed"(kit) {
    const [owner, bystander] = await Promise.all([startOwner(kit), kit.open()]);
    await seeListed(kit, bystander.id);
    await owner.die("SIGKILL");
    const owned = await listOwned(kit.provider, kit.spec());
    const statesOf = (id: string): string[] => [
      ...new Set(owned.filter(({ sessionId }) => sessionId === id).map(({ state }) => state)),
    ];
    assert.deepEqual(statesOf(bystander.id), ["live"], "gc would take a live session's sandbox");
    if (!kit.capabilities.endsWithOwner) {
      const states = statesOf(owner.sessionId);
      const isGone = (await kit.listed([owner.sessionId]))?.length === 0;
      assert.ok(
        isGone || states.join() === "orphaned",
        `the dead owner's sandbox is ${states.join() || "missing from gc's list"}, so gc would leave it`,
      );
      await kit.sweep([owner.sessionId]);
    }
    await seeGone(kit, owner.sessionId, "SIGKILL");
    assert.equal((await bystander.exec("true")).exitCode, 0);
    return `after SIGKILL the sandbox ${kit.capabilities.endsWithOwner ? "went by itself" : "was an orphan, and was removed"}; a live one was spared`;
  },
};
