import { buildConfig } from "@paddock/config/tsup";

export default buildConfig(["src/cli.ts", "src/owner.ts"], { dts: false });
