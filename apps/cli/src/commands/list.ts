import { discoverProviders } from "@paddock/core/discovery";
import type { Command } from "commander";
import { INSTALL_DIR } from "../install-dir.js";
import { printJson, printNote, printTable } from "../output/print.js";

function listEnvironments({ json }: { json?: boolean }): void {
  const discovery = discoverProviders({ installDir: INSTALL_DIR });
  const providers = discovery.providers.map(({ id, description, packageName, version }) => ({
    id,
    description,
    packageName,
    version,
  }));
  for (const { message } of discovery.problems) printNote(`warning: ${message}`);
  if (json) printJson(providers);
  else {
    printTable(
      ["ID", "PACKAGE", "DESCRIPTION"],
      providers.map(({ id, packageName, version, description }) => [id, `${packageName}@${version}`, description]),
    );
  }
}

export function register(program: Command): void {
  program
    .command("list")
    .description("list what is installed")
    .addHelpText("afterAll", "\nExample:\n  paddock list env --json")
    .command("env")
    .description("list the installed providers")
    .option("--json", "print JSON")
    .action(listEnvironments);
}
