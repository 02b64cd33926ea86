import { serveByHand } from "@paddock/stand-in-kit";
import { startDaytonaStandIn } from "./server.js";

await serveByHand(startDaytonaStandIn);
