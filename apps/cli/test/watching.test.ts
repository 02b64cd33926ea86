import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import xterm from "@xterm/headless";
import { test } from "vitest";
import { commandLine, folderWith, paddock, startOnTerminal, taskFiles } from "./fixtures.js";

/** What a terminal of that width shows, and has scrolled away, after this output. */
async function screenAfter(output, cols) {
  const terminal = new xterm.Terminal({ cols, rows: 12, allowProposedApi: true });
  await new Promise((done) => terminal.write(output, done));
  const buffer = terminal.buffer.active;
  const lines = Array.from({ length: buffer.length }, (_, index) => buffer.getLine(index));
  return lines.map((line, index) => line.translateToString(true) + (lines[index + 1]?.isWrapped ? "" : "\n")).join("");
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: it matches a colour code
const COLOUR = /\u001b\[[\d;]*m/;

test.concurrent.for([
  { columns: 120, env: {}, hasColour: true },
  { columns: 32, env: { NO_COLOR: "1" }, hasColour: false },
])("a terminal of $columns columns has a live status, which leaves nothing behind", async (window, { expect }) => {
  const gate = join(folderWith(), "gate");
  const solution = `until [ -e ${gate} ]; do sleep 0.1; done`;
  const cwd = folderWith({ ...taskFiles("a"), ...taskFiles(`b-\u001b[2J${"long-".repeat(9)}`, { solution }) });
  const line = `stty cols ${window.columns} rows 12; ${commandLine(["run", "tasks", "oracle", "--task-concurrency=1"])}`;
  const unset = { CI: undefined, NO_COLOR: undefined, FORCE_COLOR: undefined };
  const running = startOnTerminal(line, { cwd, env: { ...unset, TERM: "xterm-256color", ...window.env } });
  const chunks = [];
  running.child.stdout.on("data", (chunk) => chunks.push(chunk));
  try {
    await expect
      .poll(() => screenAfter(Buffer.concat(chunks), window.columns), { timeout: 100_000, interval: 200 })
      .toMatch(/reward 1\n\n█+░+ 1\/2 \d+:\d\d\nmean reward 1.*\nrun 1\n +\d+:\d\d run +b-\\u001b\[2J/s);
  } finally {
    writeFileSync(gate, "");
  }
  const { stdout: output } = await running.done;
  expect(await screenAfter(output, window.columns)).toMatch(
    /^Running 2 tasks\n\[1\/2\] a .*: reward 1\n\[2\/2\] b-\\u001b.*: reward 1\nScored +2 of 2\n[^█░]*report.html\n+$/,
  );
  expect(COLOUR.test(output)).toBe(window.hasColour);
});

test.concurrent("a pipe gets no control codes, and `report` writes the page again", async ({ expect }) => {
  const cwd = folderWith(taskFiles("a"));
  const { stderr } = await paddock(["run", "tasks", "oracle", "--output", "out"], { cwd });
  expect(stderr).toMatch(/^Running 1 task\n\[1\/1\] a \([\d.]+ s\): reward 1\n/);
  expect(stderr).not.toMatch(/[^\P{Cc}\n]/u);
  const path = join(cwd, "out/report.html");
  rmSync(path);
  expect(await paddock(["report", "out"], { cwd })).toMatchObject({ code: 0, stdout: `${path}\n` });
  expect(existsSync(path)).toBe(true);
  expect(await paddock(["report", "tasks"], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Cannot read the run in tasks"),
  });
});

test.concurrent("every command's help has an example of that command", async ({ expect }) => {
  const check = async (words) => {
    const { stdout } = await paddock([...words, "--help"]);
    expect(stdout.split(/^Examples?:$/m)[1]).toContain(["  paddock", ...words].join(" "));
    const listed = stdout.split(/^Commands:\n/m)[1]?.split("\n\n")[0] ?? "";
    const names = [...listed.matchAll(/^ {2}(?!help\b)([a-z-]+)/gm)].map(([, name]) => name);
    return [words.join(" "), ...(await Promise.all(names.map((name) => check([...words, name])))).flat()];
  };
  expect(await check([])).toEqual(expect.arrayContaining(["report", "config docs env", "create-provider"]));
});
