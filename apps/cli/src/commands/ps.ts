import { listOwned } from "@paddock/core";
import type { Command } from "commander";
import { addEachProviderOptions, answersOf, askProviders } from "../each-provider.js";
import type { EnvironmentOptions } from "../input/environment-options.js";
import { printJson } from "../output/print.js";
import { printResources } from "../output/resource-table.js";

const HELP = `
States: live (its owner runs), kept (by --keep), orphaned (its owner has died), expired, shared (such as a built image).

Example:
  paddock ps --env docker --json`;

async function ps(options: EnvironmentOptions & { json?: boolean }): Promise<void> {
  const answers = answersOf(await askProviders(options, listOwned));
  const resources = answers.flatMap(({ env, value }) => value.map((resource) => ({ env, ...resource })));
  if (options.json) printJson(resources);
  else printResources(resources);
}

export function register(program: Command): void {
  addEachProviderOptions(program.command("ps"))
    .description("list what Paddock has created and not yet removed")
    .addHelpText("after", HELP)
    .action(ps);
}
