import { buildConfig } from "@paddock/config/tsup";

const entry = {
  index: "src/index.ts",
  cli: "src/cli.ts",
  servers: "src/servers/main.ts",
  forwarder: "src/cluster/forwarder.ts",
};

// Unsplit, so that `up` can tell from one file whether the running servers are out of date.
export default buildConfig(entry, { splitting: false, dts: { entry: entry.index } });
