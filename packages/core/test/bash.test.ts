import { existsSync } from "node:fs";
import { describe, it } from "vitest";
import { registerConformance } from "../src/conformance.js";
import { localProvider } from "./local-provider.js";

// As on macOS and Fedora.
describe.skipIf(!existsSync("/bin/bash"))("where /bin/sh is bash", () => {
  const { provider } = localProvider({ driver: (base) => ({ start: () => base.start(["/bin/bash", "--posix"]) }) });
  const filter = "exit codes|that dies|the folder|feeds stdin|background child|tree on abort|spawned|its errors|a tree";
  registerConformance(it.concurrent, { provider, filter });
});
