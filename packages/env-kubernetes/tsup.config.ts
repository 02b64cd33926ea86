import { buildConfig } from "@paddock/config/tsup";

export default buildConfig(["src/index.ts"]);
