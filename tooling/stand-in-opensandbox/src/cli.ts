import { serveByHand } from "@paddock/stand-in-kit";
import { startStandIn } from "./index.js";

await serveByHand(startStandIn);
