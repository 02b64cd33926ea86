import { buildConfig } from "@paddock/config/tsup";

// Unsplit, so that `up` can tell from one file whether the running servers are out of date.
export default buildConfig(["src/index.ts", "src/cli.ts"], { splitting: false, dts: { entry: "src/index.ts" } });
