import { asUser, type HealthProbe, quoteShell, settlesWithin } from "@paddock/core/provider";
import type { Container } from "../pod/pod.js";
import { ControlShell } from "./control-shell.js";

const MAX_QUOTED_LENGTH = 500;

/** Kubernetes ignores an image's HEALTHCHECK. Each check gets a shell of its own, since it may hang. */
export function healthProbe(container: Container, user: string | undefined): HealthProbe {
  return async (argv, timeoutMs) => {
    const shell = new ControlShell(container);
    shell.argv = asUser(["/bin/sh"], user);
    try {
      await shell.ask(":");
      const checking = shell.askOnce(`(exec ${argv.map(quoteShell).join(" ")}) </dev/null; echo " $?"`, 2 * timeoutMs);
      if (!(await settlesWithin(checking, timeoutMs))) return "timed out";
      const [, output = "", code] = /^(.*) (\d+)\n$/s.exec(await checking) ?? [];
      return code === "0" ? undefined : `exited with code ${code}: ${JSON.stringify(output.slice(-MAX_QUOTED_LENGTH))}`;
    } finally {
      shell.release();
    }
  };
}
