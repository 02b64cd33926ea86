import { PaddockError } from "../errors.js";

export const REDACTED = "[redacted]";

/** Replacing a shorter value, such as `1` or `true`, would wreck every log that it is hidden from. */
const MIN_REDACTED_LENGTH = 6;
const REFERENCE = /\$\$\{|\$\{([A-Za-z_][A-Za-z0-9_]*)(?::-([^}]*))?\}/g;
const SECRET_NAME = /KEY|SECRET|TOKEN(?!S|IZER)|PASSW|CREDENTIAL/i;

/** Expands `${VAR}` and `${VAR:-default}`. `$${` stands for a literal `${`. */
export function expandVariables(text: string, lookUp: (name: string) => string | undefined): string {
  return text.replace(REFERENCE, (_match, name: string | undefined, fallback: string | undefined) => {
    if (name === undefined) return "${";
    const value = lookUp(name);
    if (fallback !== undefined) return value || fallback;
    if (value !== undefined) return value;
    throw new PaddockError(
      "invalid_spec",
      `the variable ${name} is not set. Set it, or write $\${${name}} for the text`,
    );
  });
}

export function isSecretName(variableName: string): boolean {
  return SECRET_NAME.test(variableName);
}

export function createRedactor(secrets: readonly string[]): (text: string) => string {
  const spellings = secrets
    .filter((secret) => secret.length >= MIN_REDACTED_LENGTH)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)]);
  const longestFirst = [...new Set(spellings)].sort((left, right) => right.length - left.length);
  return (text) => longestFirst.reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text);
}

/** Hides secrets in an error and its causes, in place, so that its identity and code stay. */
export function redactError<T>(error: T, redact: (text: string) => string): T {
  const seen = new Set<unknown>();
  for (let link: unknown = error; link instanceof Error && !seen.has(link); link = link.cause) {
    seen.add(link);
    for (const field of ["message", "stack"] as const) {
      const text = link[field];
      if (text !== undefined && redact(text) !== text) Object.defineProperty(link, field, { value: redact(text) });
    }
  }
  return error;
}
