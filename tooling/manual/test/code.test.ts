import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findLab } from "@paddock/lab";
import { startDaytonaStandIn } from "@paddock/stand-in-daytona";
import { confinedChildVariables, forgetVendorVariables } from "@paddock/stand-in-kit";
import { startStandIn as startModalStandIn } from "@paddock/stand-in-modal";
import { startStandIn as startOpenSandboxStandIn } from "@paddock/stand-in-opensandbox";
import { transformSync } from "esbuild";
import { afterAll, expect, it } from "vitest";
import { blocks, node, paddock, root, withLabImages } from "./pages.js";

forgetVendorVariables();
const engine = findLab();
const env = { ...process.env, ...engine?.env, ...confinedChildVariables() };
const STAND_INS = { daytona: startDaytonaStandIn, modal: startModalStandIn, opensandbox: startOpenSandboxStandIn };

/** Pages whose code another suite runs, or that quote the tests themselves. */
const RUN_ELSEWHERE = ["docs/lab.md", "docs/writing-a-provider.md"];

/** What a fragment, which imports nothing, may take for granted. */
const SESSION = `import { openSession } from "@paddock/core";
await using session = await openSession("docker", { image: "debian:12", network_events: true });\n`;

// Inside this package, so that the code finds its imports.
const cache = join(import.meta.dirname, "../.cache");
mkdirSync(cache, { recursive: true });
const folder = mkdtempSync(join(cache, "blocks-"));
symlinkSync(join(root, "examples"), join(folder, "examples"));
afterAll(() => rmSync(folder, { recursive: true }));

const programs = blocks.filter(
  ({ page, language }) => ["js", "ts"].includes(language) && !RUN_ELSEWHERE.includes(page),
);

for (const [index, { name, text }] of programs.entries()) {
  const isHarness = /^export .*function run\(/m.test(text);
  const source = isHarness || /^import /m.test(text) ? text : SESSION + text;
  const startStandIn = STAND_INS[/@paddock\/env-(\w+)/.exec(source)?.[1]];
  const needsEngine = startStandIn || source.includes("docker");
  it.skipIf(needsEngine && !engine).concurrent(`${name} runs, and prints what it says`, async ({ onTestFinished }) => {
    const standIn = await startStandIn?.(engine);
    onTestFinished(() => standIn?.close());
    const isTest = source.includes('from "vitest"');
    const file = join(folder, `block${index}${isTest ? ".test" : ""}.mjs`);
    writeFileSync(file, transformSync(withLabImages(source, engine), { loader: "ts", target: "node20" }).code);
    const options = { cwd: folder, env: { ...env, ...standIn?.env, NO_COLOR: "1" } };
    if (isHarness) {
      const { stdout } = await paddock(["run", "examples/benchmark/edit-ini", file, "--json"], options);
      expect(JSON.parse(stdout)).toMatchObject({ scored: 1, agentErrors: 0 });
    } else if (isTest) {
      const { stdout } = await node(
        [join(root, "node_modules/vitest/vitest.mjs"), "run", "--root", folder, file],
        options,
      );
      expect(stdout).toMatch(/Tests +\d+ passed/);
    } else {
      const { stdout } = await node([file], options);
      const promised = [...text.matchAll(/console\.log\(.*; \/\/ (.*)/g)].map(([, line]) => line);
      expect(stdout.split("\n")).toEqual(expect.arrayContaining(promised));
    }
  });
}
