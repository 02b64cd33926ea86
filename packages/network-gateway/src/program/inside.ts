// Runs in a sandbox's network namespace to create sockets there, because a Node process cannot enter a namespace.
import { openChannel } from "./channel.js";
import { insideCalls } from "./inside-calls.js";

openChannel(process, insideCalls);

process.once("disconnect", () => process.exit());
