import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { listOwned } from "@paddock/core";
import { conformanceChecks, runConformance } from "@paddock/core/conformance";
import hostProcess from "@paddock/env-host-process";
import { expect, it } from "vitest";
import { broken } from "./break.js";

const never = () => new Promise(() => {});
const leftOf = async (ids) => (await listOwned(hostProcess)).filter(({ sessionId }) => ids.includes(sessionId));

it.concurrent.each(["start", "destroy"])("cleans up after a provider whose %s hangs", async (member) => {
  const ids = [];
  const provider = broken(hostProcess, { driver: (_sound, { id }) => ids.push(id) && { [member]: never } });
  const [check] = conformanceChecks({ provider, filter: "keeps stdout", sizes: { checkTimeoutSeconds: 5 } });
  await expect(check.run()).rejects.toThrow("did not end within 5 s");
  expect(ids).toHaveLength(1);
  expect(await leftOf(ids)).toEqual([]);
});

it.concurrent("fails the check in which a provider crashes, cleans up and goes on", async () => {
  const program = `
    import { listOwned } from "@paddock/core";
    import { runConformance } from "@paddock/core/conformance";
    import base from "@paddock/env-host-process";
    const ids = [];
    async function create(spec, context) {
      const driver = await base.create(spec, context);
      if (ids.push(context.id) === 1) setImmediate(() => { throw new Error("loose"); });
      return driver;
    }
    const { results } = await runConformance({ provider: { ...base, create }, filter: "keeps stdout|array literally" });
    const left = (await listOwned(base)).filter(({ sessionId }) => ids.includes(sessionId));
    console.log(JSON.stringify({ results, left }));`;
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", program]);
  expect(JSON.parse(stdout)).toMatchObject({
    results: [{ status: "failed", detail: "Uncaught exception: loose" }, { status: "passed" }],
    left: [],
  });
});

it.concurrent("passes no network check without targets, or with one that public does not reach", async () => {
  const provider = broken(hostProcess, { capabilities: { networkModes: ["public", "no-network"] } });
  const filter = "no-network blocks everything";
  const closed = { allowed: "http://127.0.0.1:1/", denied: "http://127.0.0.1:1/" };
  const reports = [
    await runConformance({ provider, filter }),
    await runConformance({ provider, filter, network: closed }),
  ];
  expect(reports.flatMap(({ results }) => results)).toMatchObject([
    { status: "unverified", detail: 'no network target "allowed" was given' },
    { status: "unverified", detail: "http://127.0.0.1:1/ was not reached under public" },
  ]);
});

it("refuses a filter that matches nothing", () => {
  expect(() => conformanceChecks({ provider: hostProcess, filter: "netwrok" })).toThrow("No check matches");
});
