import { PaddockError } from "@paddock/core";
import jsonc from "jsonc-parser";
import { MAX_DEPTH } from "./read-text.js";

const QUOTING = `Write JSON, with its keys and strings in double quotes, inside single quotes: '{"key": "value"}'`;

/**
 * A fault names its place and quotes no value, which may be a secret. A repeated key is one: keeping either value could
 * undo a policy. A file may have comments and final commas.
 */
export function parseJson(text: string, source: string, { isFile }: { isFile: boolean }): unknown {
  const fail = (line: number, column: number, cause: string): never => {
    throw new PaddockError("invalid_spec", `${source}:${line + 1}:${column + 1}: ${cause}`);
  };
  const keysByLevel: Set<string>[] = [];
  const enter = (_offset: number, _length: number, line: number, column: number): void => {
    if (keysByLevel.push(new Set()) > MAX_DEPTH) fail(line, column, `nests deeper than ${MAX_DEPTH} levels`);
  };
  const leave = (): void => void keysByLevel.pop();
  const visitor: jsonc.JSONVisitor = {
    onObjectBegin: enter,
    onArrayBegin: enter,
    onObjectEnd: leave,
    onArrayEnd: leave,
    onObjectProperty(key, _offset, _length, line, column) {
      if (key === "__proto__") fail(line, column, '"__proto__" cannot be a key');
      if (keysByLevel.at(-1)?.has(key)) fail(line, column, `${JSON.stringify(key)} is set twice. Keep one`);
      keysByLevel.at(-1)?.add(key);
    },
    onError(code, _offset, _length, line, column) {
      const cause = jsonc.printParseErrorCode(code).replace(/\B[A-Z]/g, " $&");
      fail(
        line,
        column,
        `invalid JSON (${cause.toLowerCase()})${isFile ? "" : `. ${QUOTING}, or name a file as @path`}`,
      );
    },
  };
  const options = { disallowComments: !isFile, allowTrailingComma: isFile };
  jsonc.visit(text, visitor, options);
  return jsonc.parse(text, [], options);
}
