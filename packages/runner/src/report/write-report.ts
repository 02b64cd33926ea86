import { createHash, randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { readFile, rename, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { toPaddockError } from "@paddock/core/provider";
import { attemptLines, REPORT_LIMITS } from "./attempt-lines.js";
import { encode } from "./encode.js";
import { readOverview } from "./overview.js";
import type { Overview } from "./page/data.js";

/** The build bundles `page/` for the browser. */
function readBundle(name: string): Promise<string> {
  const packageDir = dirname(createRequire(import.meta.url).resolve("@paddock/runner/package.json"));
  return readFile(join(packageDir, "dist", name), "utf8");
}

function hashSource(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

async function* pageParts(outputDir: string, overview: Overview): AsyncGenerator<string> {
  const [script, style] = await Promise.all([readBundle("report-page.js"), readBundle("report-page.css")]);
  const policy = [
    "default-src 'none'",
    `script-src ${hashSource(script)}`,
    `style-src ${hashSource(style)}`,
    "base-uri 'none'",
    "form-action 'none'",
    // Makes the browser refuse every call that would parse text as HTML.
    "require-trusted-types-for 'script'",
  ];
  yield `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Paddock report</title>
<style>${style}</style>
<body>
<noscript>This report needs JavaScript. The same results are in results.jsonl.</noscript>
<script type="application/json" id="overview">${encode(overview)}</script>
<script type="application/jsonl" id="attempts">`;
  yield* attemptLines(outputDir, overview.counts, REPORT_LIMITS);
  yield `</script>\n<script>${script}</script>\n</html>\n`;
}

/**
 * Writes `report.html` from what a run's folder holds now, and returns its path. The run may be live or cut short.
 * Results are streamed, and an earlier report is replaced only by a whole one.
 */
export async function writeReport(outputDir: string): Promise<string> {
  const path = resolve(outputDir, "report.html");
  const draft = resolve(outputDir, `.report-${randomUUID()}.html`);
  try {
    const overview = await readOverview(outputDir);
    try {
      await pipeline(pageParts(outputDir, overview), createWriteStream(draft, { flags: "wx" }));
      await rename(draft, path);
    } finally {
      await rm(draft, { force: true });
    }
    return path;
  } catch (error) {
    throw toPaddockError(error, "io_error", `Cannot write ${path}`);
  }
}
