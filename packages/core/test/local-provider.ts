import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { defineProvider } from "../src/provider.js";

let providerCount = 0;

/**
 * Real shells in a temporary folder, with a record of what core asked for. `driver(base, spec, context)` returns the
 * members to replace, and `before(context)` runs ahead of each create.
 */
export function localProvider({ driver, before, ...definition } = {}) {
  const record = { alive: new Set(), peak: 0, createdAtMs: [], contexts: [] };
  const provider = defineProvider({
    id: `local${providerCount++}`,
    description: "Shells on this machine.",
    options: {},
    ...definition,
    capabilities: { endsWithOwner: true, ...definition.capabilities },
    async create(spec, context) {
      record.createdAtMs.push(performance.now());
      record.contexts.push(context);
      await before?.(context);
      record.alive.add(context.id);
      record.peak = Math.max(record.peak, record.alive.size);
      const workdir = await mkdtemp(join(await realpath(tmpdir()), "paddock-test-"));
      const env = { PATH: process.env.PATH, ...spec.params.env_variables };
      const base = {
        workdir,
        async start([program, ...rest]) {
          const child = spawn(program, rest, { env, detached: true });
          await once(child, "spawn");
          const { stdin, stdout, stderr } = child;
          return { stdin, stdout, stderr, release: () => [stdin, stdout, stderr].map((stream) => stream.destroy()) };
        },
        async destroy() {
          await once(spawn("/bin/sh", ["-c", context.killProcessesScript], { stdio: "ignore" }), "exit");
          await rm(workdir, { recursive: true, force: true });
          record.alive.delete(context.id);
        },
      };
      return { ...base, ...driver?.(base, spec, context) };
    },
  });
  return { provider, record };
}

/** The same numbers for the same seed, from 0 up to a bound. */
export function seededRandom(seed) {
  let state = seed;
  const below = (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
  return { below, pick: (items) => items[below(items.length)] };
}
