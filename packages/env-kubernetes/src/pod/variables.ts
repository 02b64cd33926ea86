import type { V1EnvVar } from "@kubernetes/client-node";
import { literal } from "./literal.js";

/** The kubelet sets these in every container, whatever `enableServiceLinks` says. */
const SERVICE_VARIABLES = [
  ...["SERVICE_HOST", "SERVICE_PORT", "SERVICE_PORT_HTTPS", "PORT"],
  ...["PORT_443_TCP", "PORT_443_TCP_PROTO", "PORT_443_TCP_PORT", "PORT_443_TCP_ADDR"],
].map((name) => `KUBERNETES_${name}`);

export function variablesOf(own: Record<string, string>): V1EnvVar[] {
  const all = { ...Object.fromEntries(SERVICE_VARIABLES.map((name) => [name, ""])), ...own };
  return Object.entries(all).map(([name, value]) => ({ name, value: literal(value) }));
}

/** Shell code that removes the kubelet's variables, which a manifest can only make empty. */
export function hideServiceVariables(own: Record<string, string>): string {
  const hidden = SERVICE_VARIABLES.filter((name) => !Object.hasOwn(own, name));
  return hidden.map((name) => `unset ${name}`).join("\n");
}
