// One run in a process of its own, so that its peak memory can be read.

import hostProcess from "@paddock/env-host-process";
import { runBenchmark } from "@paddock/runner";

const [benchmark, outputDir] = process.argv.slice(2) as [string, string];
const { scored } = await runBenchmark({ benchmark, outputDir, harness: "nop", env: hostProcess, taskConcurrency: 8 });
const peakMb = process.resourceUsage().maxRSS / 1024;
console.log(JSON.stringify({ scored, seconds: process.uptime(), peakMb }));
