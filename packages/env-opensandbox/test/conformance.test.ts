import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { registerConformance } from "@paddock/core/conformance";
import { readResults, runBenchmark } from "@paddock/runner";
import { confinedChildVariables } from "@paddock/stand-in-kit";
import { afterAll, describe, expect, it } from "vitest";
import opensandbox from "../src/index.js";
import { engine, startServer } from "./support.js";

const server = engine && (await startServer());
afterAll(() => server?.close());
// The checks that kill an owner start child processes.
Object.assign(process.env, confinedChildVariables());

describe.skipIf(!engine)("the conformance kit", () => {
  if (!server) return;
  registerConformance(it.concurrent, {
    provider: opensandbox,
    providerModule: fileURLToPath(new URL("../dist/index.js", import.meta.url)),
    params: server.params,
    network: engine.lab && { allowed: "http://allowed.test/", denied: "http://denied.test/" },
    sizes: { bulkMb: 16, parallelCommands: 4, parallelSessions: 2, idleSeconds: 1 },
  });
});

describe.skipIf(!engine).concurrent("the bundled benchmark", () => {
  it.for([1, 8])("is solved with %i at a time", { timeout: 600_000 }, async (taskConcurrency, { onTestFinished }) => {
    const outputDir = await mkdtemp(join(tmpdir(), "paddock-opensandbox-"));
    onTestFinished(() => rm(outputDir, { recursive: true }));
    const benchmark = fileURLToPath(new URL("../../../examples/benchmark", import.meta.url));
    const envParams = server.params;
    await runBenchmark({ benchmark, harness: "oracle", env: opensandbox, envParams, taskConcurrency, outputDir });
    const rewards = [];
    for await (const result of await readResults(outputDir)) rewards.push(result.rewards?.reward ?? result.error);
    expect(rewards).toEqual(Array(8).fill(1));
  });
});
