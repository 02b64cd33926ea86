import type { Command } from "commander";
import { withInterruption } from "../interruption.js";
import { printJson } from "../output/print.js";
import { protocolJsonSchema } from "../serve/protocol/json-schema.js";
import { serve } from "../serve/serve.js";

const HELP = `
Each message is one line of JSON. The client can do all that you can. When stdin ends, every sandbox is closed.
The Python package starts this command by itself.

Examples:
  paddock serve --schema
  echo '{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": 1}}' | paddock serve`;

export function register(program: Command): void {
  program
    .command("serve")
    .description("offer sessions and episodes as JSON-RPC 2.0 on stdin and stdout")
    .option("--schema", "print the JSON Schema of every message, and exit")
    .addHelpText("after", HELP)
    .action(({ schema }: { schema?: boolean }) =>
      schema ? printJson(protocolJsonSchema()) : withInterruption((signal) => serve(program.version() ?? "", signal)),
    );
}
