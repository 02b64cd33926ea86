import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { marked } from "marked";

export const root = resolve(import.meta.dirname, "../../..");

export function tokensOf(path) {
  const tokens = [];
  marked.walkTokens(marked.lexer(readFileSync(join(root, path), "utf8")), (token) => void tokens.push(token));
  return tokens;
}

export const pages = [
  "README.md",
  ...readdirSync(join(root, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

export const blocks = pages.flatMap((page) =>
  tokensOf(page)
    .filter(({ type }) => type === "code")
    .map(({ lang = "", text }, index) => ({
      page,
      name: `${page}, block ${index + 1}`,
      language: lang.split(" ")[0],
      text,
    })),
);

/** The manual names public images, and the tests reach no registry. */
export function withLabImages(text, engine) {
  return text.replaceAll(/python:3\.\d+-slim|debian:12/g, engine?.images.debian);
}

export const node = (args, options) => promisify(execFile)(process.execPath, args, { cwd: root, ...options });
export const paddock = (args, options) => node([join(root, "apps/cli/dist/main.js"), ...args], options);
