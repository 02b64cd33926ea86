import { loadInstalledProvider } from "../../input/environment-options.js";
import type { Handlers } from "./handlers.js";

export const hostHandlers: Handlers<"host" | "provider"> = {
  "host.update"({ cwd, env = {} }) {
    if (cwd !== undefined) process.chdir(cwd);
    for (const [name, value] of Object.entries(env)) {
      if (value === null) delete process.env[name];
      else process.env[name] = value;
    }
  },
  async "provider.describe"({ env }) {
    const { id, capabilities } = await loadInstalledProvider(env);
    return { id, capabilities };
  },
};
