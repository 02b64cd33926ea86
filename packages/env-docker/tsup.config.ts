import { buildConfig } from "@paddock/config/tsup";

/** The gateway's programs run in a container that has only Node, so each is one file with its libraries inside. */
const gateway = buildConfig(
  { supervisor: "src/gateway/supervisor.ts", filter: "src/gateway/filter/main.ts", inside: "src/gateway/inside.ts" },
  { outDir: "dist/gateway", format: "cjs", dts: false },
);

export default [buildConfig(["src/index.ts", "src/sweeper.ts"]), gateway];
