import { writeReport } from "@paddock/runner";
import type { Command } from "commander";
import { printJson, printText } from "../output/print.js";

const HELP = `
A run writes its own report as it ends. This is for one that is still live, or was killed.

Example:
  paddock report runs/oracle`;

export function register(program: Command): void {
  program
    .command("report")
    .description("write a run's report.html again, and print its path")
    .argument("<folder>", "the run's output folder")
    .option("--json", "print JSON")
    .addHelpText("after", HELP)
    .action(async (folder: string, { json }: { json?: boolean }) => {
      const path = await writeReport(folder);
      if (json) printJson({ path });
      else printText(path);
    });
}
