import { isFullRun } from "@paddock/config/extent";
import { registerConformance } from "@paddock/core/conformance";
import { it } from "vitest";
import hostProcess from "../src/index.js";

registerConformance(it.concurrent, { provider: hostProcess, sizes: isFullRun ? {} : { bulkMb: 64 } });
