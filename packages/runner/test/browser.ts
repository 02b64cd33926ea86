import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** Undefined, after saying why, where there is none. CI may not skip. */
export function findChromium() {
  const candidates = (process.env.PATH ?? "").split(delimiter).map((dir) => join(dir, "chromium"));
  const found = process.env.PADDOCK_TEST_CHROMIUM ?? candidates.find((path) => existsSync(path));
  if (found) return found;
  const problem = "The report's browser tests need `chromium` on PATH, or its path in PADDOCK_TEST_CHROMIUM.";
  if (process.env.CI) throw new Error(problem);
  process.stderr.write(`Skipped: ${problem}\n`);
}

export function launch(executablePath) {
  const args = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ];
  return chromium.launch({ executablePath, args });
}
