import { appendFileSync, mkdirSync, rmSync } from "node:fs";
import { ensureCertificates } from "./certificates.js";
import { writeJson } from "./daemons.js";
import { dockerDaemon, engineHost, ensureEngine, removeHost } from "./engine.js";
import { IMAGE_NAMES } from "./image-recipes.js";
import { ensureImported, ensureTarball } from "./images.js";
import { createHostNamespace, createInternetNamespace, namespaceWorks } from "./namespaces.js";
import { READY_FILE, STATE_DIR, TRAFFIC_LOG } from "./paths.js";
import { sweepPrivateEngines } from "./private-engine.js";
import { ensureService, hostServers, internetServers, registries } from "./services.js";
import { daemonNames } from "./state.js";

/** Starts what is not running and restarts what is out of date. Everything else is left undisturbed. */
export async function up(report: (message: string) => void): Promise<void> {
  await ensureCertificates();
  if (!(await namespaceWorks("internet")) || !(await namespaceWorks("engine"))) {
    await down();
    mkdirSync(STATE_DIR, { recursive: true });
    await createInternetNamespace();
    await createHostNamespace("engine", 2);
  }
  await sweepPrivateEngines();
  appendFileSync(TRAFFIC_LOG, "");

  const services = [internetServers(), hostServers("engine"), ...registries()];
  const engineStarted = ensureEngine(dockerDaemon("engine"), () => {
    report("Starting the engine");
    rmSync(READY_FILE, { force: true });
  });
  const imported = IMAGE_NAMES.map(async (name) => {
    const tarball = await ensureTarball(name, () => report(`Building the ${name} image`));
    await engineStarted;
    await ensureImported(engineHost("engine"), name, tarball);
    return [name, tarball];
  });
  // Every step ends before a failure is reported, so that none runs on after the lock is released.
  for (const outcome of await Promise.allSettled([engineStarted, ...services.map(ensureService), ...imported])) {
    if (outcome.status === "rejected") throw outcome.reason;
  }
  const daemons = ["engine", ...services.map(({ name }) => name)];
  writeJson(READY_FILE, { daemons, tarballs: Object.fromEntries(await Promise.all(imported)) });
}

/** Ends every daemon and removes all state. The cache stays. */
export async function down(): Promise<void> {
  rmSync(READY_FILE, { force: true });
  for (const name of new Set([...daemonNames(), "engine", "internet"])) await removeHost(name);
  rmSync(STATE_DIR, { recursive: true, force: true });
}
