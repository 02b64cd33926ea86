import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import GithubSlugger from "github-slugger";
import { parse } from "shell-quote";
import { expect, it } from "vitest";
import { blocks, paddock, pages, root, tokensOf } from "./pages.js";

function anchorsOf(path) {
  const slugger = new GithubSlugger();
  return tokensOf(path).flatMap(({ type, text }) => (type === "heading" ? slugger.slug(text) : []));
}

it.each(pages)("%s links only to what exists", (page) => {
  const links = tokensOf(page).filter(({ type, href }) => ["link", "image"].includes(type) && !/^\w+:/.test(href));
  const dead = links.filter(({ href }) => {
    const [file, anchor] = href.split("#");
    const path = file ? join(dirname(page), file) : page;
    return !existsSync(join(root, path)) || (anchor && !anchorsOf(path).includes(anchor));
  });
  expect(dead.map(({ href }) => href)).toEqual([]);
});

it("lists every page in the README", () => {
  const linked = tokensOf("README.md").map(({ href }) => href);
  expect(pages.slice(1).filter((page) => !linked.includes(page))).toEqual([]);
});

it.each(blocks.filter(({ language }) => language === "json"))("$name is JSON", ({ text }) => {
  expect(JSON.parse(text)).toBeTypeOf("object");
});

const calls = blocks
  .filter(({ language }) => language === "sh")
  .flatMap(({ page, text }) => {
    const lines = text.replaceAll("\\\n", " ").match(/^(?:paddock|npm start --) (?:[^'\n]|'[^']*')*/gm) ?? [];
    return lines.map((line) => ({ page, line: line.replace(/^(?:paddock|npm start --) /, "") }));
  });
const helps = new Map();

it.concurrent.each(calls)("$page: paddock $line has real flags and valid params", async ({ line }) => {
  const words = parse(line, (name) => `\${${name}}`).filter((word) => typeof word === "string");
  const own = words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
  const command = own.slice(0, ["config", "list", "task"].includes(own[0]) ? 2 : 1).join(" ");
  if (!helps.has(command)) helps.set(command, paddock([...command.split(" "), "--help"]));
  const { stdout: help } = await helps.get(command);
  expect(help).toContain(`paddock ${command}`);
  expect(own.filter((word) => word.startsWith("--") && !help.includes(word))).toEqual([]);

  const flagValue = (flag) => (own.includes(flag) ? own[own.indexOf(flag) + 1] : undefined);
  const params = flagValue("--env-params");
  if (!params?.startsWith("{")) return;
  const id = flagValue("--env") ?? (command === "conformance" ? own[1] : "host_process");
  const variables = Object.fromEntries([...params.matchAll(/\$\{(\w+)/g)].map(([, name]) => [name, "placeholder"]));
  await paddock(["config", "show", "--env", id, "--env-params", params], { env: { ...process.env, ...variables } });
});
