import { PaddockError } from "@paddock/core";

/** As in Harbor, a reference is a whole value. In `${PATH}:/opt/bin` it is text. */
const REFERENCE = /^\$\{([^}:]+)(?::-(.*))?\}$/;

/** The host's variables that the user lets tasks read. */
export type PassedVariables = ReadonlyMap<string, string>;

export function readPassedVariables(names: readonly string[]): PassedVariables {
  return new Map(
    names.map((name) => {
      const value = Object.hasOwn(process.env, name) ? process.env[name] : undefined;
      if (value !== undefined) return [name, value];
      const [bareName] = name.split("=");
      const cause = bareName === name ? `${name} is not set` : "it takes a name, with no value";
      throw new PaddockError("invalid_spec", `--pass-env: ${cause}. Export ${bareName}, and pass its name`);
    }),
  );
}

export function expandTaskVariables(
  variables: Record<string, string>,
  passed: PassedVariables,
  table: string,
): Record<string, string> {
  const expand = (key: string, text: string): string => {
    const [, name, fallback] = REFERENCE.exec(text) ?? [];
    const value = name === undefined ? text : (passed.get(name) ?? fallback);
    if (value !== undefined) return value;
    const way = `If you trust the task with it, add --pass-env ${name}`;
    throw new PaddockError("invalid_spec", `task.toml: ${table}.${key} reads the host's variable ${name}. ${way}`);
  };
  return Object.fromEntries(Object.entries(variables).map(([key, text]) => [key, expand(key, text)]));
}
