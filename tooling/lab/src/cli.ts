import { describeEngine, labProblem } from "./find.js";
import { down, up } from "./lifecycle.js";
import { withLock } from "./lock.js";
import { labPackages, requirePackages, requireRoot } from "./requirements.js";

function printExports(env: Record<string, string>): void {
  for (const [name, value] of Object.entries(env)) console.log(`export ${name}=${value}`);
}

function status(): void {
  const problem = labProblem();
  if (problem) throw new Error(`Not ready: ${problem}.`);
  console.error("The lab is up.");
  printExports(describeEngine("engine").env);
}

const commands: Record<string, () => void | Promise<void>> = {
  async up() {
    requireRoot();
    requirePackages(labPackages());
    await withLock(() => up(console.error));
    status();
  },
  async down() {
    requireRoot();
    await withLock(down);
    console.error("The lab is down.");
  },
  status,
};

const [name = "", ...extra] = process.argv.slice(2);
if (!Object.hasOwn(commands, name) || extra.length > 0) {
  console.error(`Usage: lab ${Object.keys(commands).join("|")}`);
  process.exit(2);
}
try {
  await commands[name]?.();
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
