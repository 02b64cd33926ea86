import { randomBytes } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { inTurns, report, verdict } from "../measure.js";
import { run } from "../run.js";
import type { Bench } from "./bench.js";

const WORKER = fileURLToPath(new URL("./bulk-worker.js", import.meta.url));
const MAX_EXTRA_MB = 100;

export async function bulk({ image, scratchDir }: Bench): Promise<void> {
  const file = join(scratchDir, "gibibyte");
  await writeFile(file, Array<Buffer>(1024).fill(randomBytes(1024 * 1024)));
  for (const direction of ["up", "down", "spawn"]) {
    let peakMb = 0;
    const transferMs = async (who: string): Promise<number> => {
      const { durationMs, extraMb } = JSON.parse(await run(process.execPath, [WORKER, who, direction, image, file]));
      if (who === "paddock") peakMb = Math.max(peakMb, extraMb);
      return durationMs;
    };
    const samples = await inTurns({ paddock: () => transferMs("paddock"), "Engine API": () => transferMs("api") }, 5, {
      warmsUp: false,
    });
    report(`1 GiB: ${direction}`, samples, [{ ours: "paddock", theirs: "Engine API", speedUp: 0.9 }]);
    console.log(
      `- paddock took ${Math.round(peakMb)} MiB more memory at most; target ${MAX_EXTRA_MB}: ${verdict(peakMb < MAX_EXTRA_MB)}`,
    );
  }
}
