import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { ensureCertificates } from "./certificates.js";
import { isCurrent, writeJson } from "./daemons.js";
import { dockerDaemon, engineHost, removeEngine, startEngine } from "./engine.js";
import { IMAGE_NAMES } from "./image-recipes.js";
import { ensureImported, ensureTarball } from "./images.js";
import { createHostNamespace, createInternetNamespace, deleteNamespace, namespaceWorks } from "./namespaces.js";
import { READY_FILE, STATE_DIR } from "./paths.js";

type Report = (message: string) => void;

/** Starts what is not running and restarts what is out of date. Everything else is left undisturbed. */
export async function up(report: Report): Promise<void> {
  await ensureCertificates();
  if (!(await namespaceWorks("internet")) || !(await namespaceWorks("engine"))) {
    await down();
    mkdirSync(STATE_DIR, { recursive: true });
    await createInternetNamespace();
    await createHostNamespace("engine", 2);
  }

  const engine = dockerDaemon("engine");
  const engineStarted = (async () => {
    if (await isCurrent(engine)) return;
    report("Starting the engine");
    rmSync(READY_FILE, { force: true });
    await removeEngine(engine.name);
    await startEngine(engine);
  })();
  const imagesImported = IMAGE_NAMES.map(async (name) => {
    const tarball = await ensureTarball(name, () => report(`Building the ${name} image`));
    await engineStarted;
    await ensureImported(engineHost(engine.name), name, tarball);
  });
  // Every step ends before a failure is reported, so that none runs on after the lock is released.
  for (const outcome of await Promise.allSettled([engineStarted, ...imagesImported])) {
    if (outcome.status === "rejected") throw outcome.reason;
  }
  writeJson(READY_FILE, [engine.name]);
}

/** Ends every daemon and removes all state. The cache stays. */
export async function down(): Promise<void> {
  rmSync(READY_FILE, { force: true });
  const entries = existsSync(STATE_DIR) ? readdirSync(STATE_DIR, { withFileTypes: true }) : [];
  const names = entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
  for (const name of new Set([...names, "engine", "internet"])) {
    await removeEngine(name);
    await deleteNamespace(name);
  }
  rmSync(STATE_DIR, { recursive: true, force: true });
}
