import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LogFile } from "../src/output/log-file.js";
import { newFolder } from "./fixtures.js";

function logged(chunks, secrets = []) {
  const path = join(newFolder(), "log");
  const log = new LogFile(path, secrets);
  for (const chunk of chunks) log.write(chunk);
  log.close();
  return readFileSync(path, "utf8");
}

test("a secret is hidden wherever the chunks split it, and other text stays whole", () => {
  const characters = [..."🐎🐎🐎 two\nlines 🐎🐎🐎🐎🐎🐎🐎🐎 end"];
  for (let cut = 0; cut <= characters.length; cut++) {
    const chunks = [characters.slice(0, cut).join(""), characters.slice(cut).join("")];
    expect(logged(chunks, ["two\nlines"])).toBe("🐎🐎🐎 [redacted] 🐎🐎🐎🐎🐎🐎🐎🐎 end");
  }
});

test("past the cap, a log keeps its head and its tail, and says what it left out", () => {
  const text = logged(["first", ...Array(40).fill("x".repeat(2 ** 20)), "last"]);
  expect(text.replace(/x+/g, "x")).toBe(`firstx\n[${23 * 2 ** 20 + 9} characters left out]\nxlast`);
});
