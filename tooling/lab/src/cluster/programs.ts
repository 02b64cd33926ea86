import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLEAN_ENV, fingerprint, run, succeeds } from "../run.js";
import { PROGRAMS_PREFIX } from "./paths.js";

/** Debian has no Kubernetes server. */
const CONDA_PACKAGES = ["kubernetes-server=1.34", "kubernetes-client=1.34", "etcd"];

export async function ensurePrograms(onInstall: () => void): Promise<void> {
  const installed = join(PROGRAMS_PREFIX, `installed-${fingerprint(CONDA_PACKAGES)}`);
  if (existsSync(installed)) return;
  if (!(await succeeds(["micromamba", "--version"]))) {
    throw new Error("The cluster's programs come from conda-forge. Install micromamba, and put it on the PATH.");
  }
  onInstall();
  // This step uses the machine's network, so it keeps the caller's proxy settings.
  const env = { ...process.env, ...CLEAN_ENV };
  await run(["micromamba", "create", "-y", "-q", "-p", PROGRAMS_PREFIX, "-c", "conda-forge", ...CONDA_PACKAGES], {
    env,
  });
  writeFileSync(installed, "");
}
