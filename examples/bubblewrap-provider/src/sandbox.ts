import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { type CreateContext, PaddockError, type SandboxDriver, type SandboxSpec } from "@paddock/core/provider";
import { killIfAlive, LABELS_VARIABLE } from "./inventory.js";
import type { Options } from "./options.js";

const ROOT_DIR = "/sandbox";
const PATH = "/usr/local/bin:/usr/bin:/bin";
const ETC = ["alternatives", "group", "hosts", "ld.so.cache", "nsswitch.conf", "passwd", "resolv.conf", "ssl/certs"];
const SYSTEM_PATHS = ["/usr", "/bin", "/sbin", "/lib", "/lib64", ...ETC.map((name) => `/etc/${name}`)];
/** Joining a user namespace grants every capability in it, which would let a command remount the host's folders. */
const DROP_CAPABILITIES = ["/usr/bin/setpriv", "--bounding-set=-all", "--inh-caps=-all", "--no-new-privs"];
/** Detached, so that Ctrl-C reaches the owner alone, which then closes the session in order. */
const ON_HOST = { cwd: "/", env: { PATH }, detached: true };

/** The workdir is writable, and nothing that setpriv loads may be. */
export function check({ params: { setup } }: SandboxSpec<Options>): void {
  if (!setup.workdir || !/^\/(etc|usr|s?bin|lib\w*|proc|dev)?(\/|$)/.test(resolve(setup.workdir))) return;
  throw new PaddockError("unsupported", `setup.workdir: ${setup.workdir} belongs to the system. Choose another folder`);
}

function bwrapArguments({ params, phases }: SandboxSpec<Options>, workdir: string, context: CreateContext): string[] {
  return [
    ["--setenv", LABELS_VARIABLE, JSON.stringify(context.labels)],
    ["--unshare-all", "--unshare-user", "--uid", "0", "--gid", "0", "--cap-drop", "ALL", "--die-with-parent"],
    phases.setup.network.network_mode === "public" ? ["--share-net"] : [],
    // All that can be written is in memory, so nothing outlives the processes.
    ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--tmpfs", ROOT_DIR, "--tmpfs", workdir],
    SYSTEM_PATHS.flatMap((path) => ["--ro-bind-try", path, path]),
    params.read_only_paths.flatMap((path) => ["--ro-bind", path, path]),
    // The first process holds the namespaces open until its stdin closes.
    ["--remount-ro", "/", "--info-fd", "3", "/bin/sh", "-c", "echo ready; read -r _"],
  ].flat();
}

export async function createSandbox(spec: SandboxSpec<Options>, context: CreateContext): Promise<SandboxDriver> {
  const workdir = spec.params.setup.workdir ?? `${ROOT_DIR}/workspace`;
  const holder = spawn("bwrap", bwrapArguments(spec, workdir, context), {
    ...ON_HOST,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  await once(holder, "spawn").catch((cause: unknown) => {
    const message = "bwrap cannot be started. Install the bubblewrap package";
    throw new PaddockError("provider_unavailable", message, { cause, retryable: false });
  });
  const exited = once(holder, "exit");
  const isRunning = (): boolean => holder.exitCode === null && holder.signalCode === null;
  context.onFailure(async () => {
    holder.kill("SIGKILL");
    await exited;
  });

  const [info, said] = [text(holder.stdio[3] as Readable), text(holder.stderr)];
  await Promise.race([once(holder.stdout, "data", { signal: context.signal }), exited]);
  if (!isRunning()) throw new PaddockError("open_failed", (await said).trim());
  const initPid: number = JSON.parse(await info)["child-pid"];
  holder.once("exit", () => context.reportLost("its first process has ended"));

  const variables = Object.entries({ PATH, HOME: ROOT_DIR, ...spec.params.env_variables });
  const enter = [
    [`--target=${initPid}`, "--all", "--root", "--wd", "--preserve-credentials"],
    DROP_CAPABILITIES,
    // A task may set LD_PRELOAD, so its variables apply only once the process is inside and without privileges.
    ["/usr/bin/env", "-i", ...variables.map(([name, value]) => `${name}=${value}`)],
  ].flat();

  return {
    workdir,
    rootDir: ROOT_DIR,
    async start(argv) {
      const child = spawn("nsenter", [...enter, ...argv], ON_HOST);
      await once(child, "spawn");
      const { stdin, stdout, stderr } = child;
      const release = (): void => {
        for (const stream of [stdin, stdout, stderr]) stream.destroy();
      };
      return { stdin, stdout, stderr, release };
    },
    // The kernel ends every process of a pid namespace with its first, and bwrap exits after that.
    async destroy() {
      if (isRunning()) killIfAlive(initPid);
      await exited;
    },
  };
}
