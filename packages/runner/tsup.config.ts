import { buildConfig } from "@paddock/config/tsup";

export default [
  buildConfig(["src/index.ts"]),
  // What report.html embeds.
  buildConfig(
    { "report-page": "src/report/page/main.ts" },
    { format: "iife", platform: "browser", target: "es2022", dts: false, outExtension: () => ({ js: ".js" }) },
  ),
];
