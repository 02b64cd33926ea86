import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { daemonFile } from "../daemons.js";
import { run } from "../run.js";

export const WHEEL_NAME = "lab_greeting-1.0-py3-none-any.whl";
export const REPOSITORY_DIR = daemonFile("internet", "repository");
export const WHEEL_FILE = daemonFile("internet", WHEEL_NAME);

const INFO = "lab_greeting-1.0.dist-info";
const FILES = {
  "README.md": "hello from the lab\n",
  "lab_greeting.py": 'GREETING = "hello from the lab"\n',
  [`${INFO}/METADATA`]: "Metadata-Version: 2.1\nName: lab-greeting\nVersion: 1.0\n",
  [`${INFO}/WHEEL`]: "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
  [`${INFO}/RECORD`]: `lab_greeting.py,,\n${INFO}/METADATA,,\n${INFO}/WHEEL,,\n${INFO}/RECORD,,\n`,
};

/** One commit serves as the git repository and, zipped, as the wheel. */
export async function createFixtures(): Promise<void> {
  rmSync(REPOSITORY_DIR, { recursive: true, force: true });
  for (const [path, content] of Object.entries(FILES)) {
    mkdirSync(dirname(join(REPOSITORY_DIR, path)), { recursive: true });
    writeFileSync(join(REPOSITORY_DIR, path), content);
  }
  const git = (...args: string[]) => run(["git", ...args], { cwd: REPOSITORY_DIR });
  await git("init", "--initial-branch=main");
  await git("add", ".");
  await git("-c", "user.name=Paddock lab", "-c", "user.email=lab@allowed.test", "commit", "--message=Greet");
  await git("archive", "--format=zip", `--output=${WHEEL_FILE}`, "HEAD", "lab_greeting.py", INFO);
}
