import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import type { Server } from "node:net";
import { dirname, join, resolve } from "node:path";
import { AUTHORITY } from "./certificates.js";
import { type Daemon, daemonFile, isCurrent, startDaemon, stopDaemon } from "./daemons.js";
import { deleteNamespace, inNamespace } from "./namespaces.js";
import { killMatching, readProcFile } from "./processes.js";
import { type Argv, eventually, SYSTEM_PATH } from "./run.js";
import { ADDRESSES, HOST_SERVER } from "./world.js";

/** A daemon whose `inputs` are the files to write into its folder before it starts. */
export interface EngineDaemon extends Daemon {
  inputs: Record<string, string>;
}

export interface EngineOptions {
  /** Keys of `daemon.json`, over the lab's own. */
  daemonConfig?: Record<string, unknown>;
  nameservers?: string[];
  /** Runs containers in a user namespace. */
  remapsUsers?: boolean;
}

const engineSocket = (name: string): string => daemonFile(name, "docker.sock");
export const engineHost = (name: string): string => `unix://${engineSocket(name)}`;
const engineCgroup = (name: string): string => `/paddock-lab-${name}`;

export function answersPing(name: string): Promise<boolean> {
  return new Promise((answer) => {
    const signal = AbortSignal.timeout(30_000);
    get({ socketPath: engineSocket(name), path: "/_ping", agent: false, signal }, (response) => {
      answer(response.resume().statusCode === 200);
    }).on("error", () => answer(false));
  });
}

/**
 * Runs an engine in its network namespace and in a mount namespace of its own, where it sees the lab's resolver and
 * where its mounts vanish with its processes. `LISTEN_PID` lets it take a listener from descriptor 3.
 */
export function confined(name: string, argv: string[]): Argv {
  const script = 'mount --bind "$0" /etc/resolv.conf && mount --make-rshared / && LISTEN_PID=$$ exec "$@"';
  const unshare = ["unshare", "--mount", "--propagation", "slave"];
  return inNamespace(name, [...unshare, "sh", "-c", script, daemonFile(name, "resolv.conf"), ...argv]);
}

export function resolverFile(nameservers: string[] = [ADDRESSES.dns.ipv4]): string {
  return nameservers.map((address) => `nameserver ${address}\n`).join("");
}

/** Puts the folder of another Docker version before Debian's programs. */
function otherEnginePath(): { PATH?: string } {
  const folder = process.env.PADDOCK_LAB_ENGINE_DIR;
  if (!folder) return {};
  if (!existsSync(join(folder, "dockerd"))) throw new Error(`PADDOCK_LAB_ENGINE_DIR: ${folder} holds no dockerd.`);
  return { PATH: `${resolve(folder)}:${SYSTEM_PATH}` };
}

export function dockerDaemon(name: string, options: EngineOptions = {}): EngineDaemon {
  const config = {
    hosts: [engineHost(name)],
    "data-root": daemonFile(name, "data"),
    "exec-root": daemonFile(name, "exec"),
    pidfile: daemonFile(name, "exec/docker.pid"),
    "containerd-namespace": `paddock-lab-${name}`,
    "cgroup-parent": engineCgroup(name),
    "exec-opts": ["native.cgroupdriver=cgroupfs"],
    bip: `${HOST_SERVER.ipv4}/16`,
    ipv6: true,
    "fixed-cidr-v6": HOST_SERVER.ipv6.replace(/1$/, "/64"),
    ...(options.remapsUsers && { "userns-remap": "daemon" }),
    ...options.daemonConfig,
  };
  const bindIds = 'mount --bind "$0" /etc/subuid && mount --bind "$0" /etc/subgid && exec "$@"';
  const withIds = options.remapsUsers ? ["sh", "-c", bindIds, daemonFile(name, "subid")] : [];
  return {
    name,
    argv: confined(name, [...withIds, "dockerd", "--config-file", daemonFile(name, "daemon.json")]),
    env: { SSL_CERT_FILE: AUTHORITY.certificateFile, ...otherEnginePath() },
    inputs: {
      "daemon.json": JSON.stringify(config),
      "resolv.conf": resolverFile(options.nameservers),
      ...(options.remapsUsers && { subid: "daemon:100000:65536\n" }),
    },
    isReady: () => answersPing(name),
  };
}

export async function startEngine(daemon: EngineDaemon, listener?: Server): Promise<void> {
  mkdirSync(daemonFile(daemon.name, "exec"), { recursive: true });
  for (const [file, content] of Object.entries(daemon.inputs)) {
    const path = daemonFile(daemon.name, file);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
  await startDaemon(listener ? { ...daemon, env: { ...daemon.env, LISTEN_FDS: "1" } } : daemon, listener);
}

/** Ends the engine and its containers, and keeps its data. */
export async function stopEngine(name: string, signal?: NodeJS.Signals): Promise<void> {
  await stopDaemon(name, signal);
  // An ended process stays in its cgroup until it is reaped, but has no command line.
  await killMatching(
    (pid) => readProcFile(pid, "cgroup").includes(`:${engineCgroup(name)}/`) && readProcFile(pid, "cmdline") !== "",
  );
  rmSync(daemonFile(name, "exec"), { recursive: true, force: true });
}

function removeCgroup(directory: string): void {
  if (!existsSync(directory)) return;
  for (const entry of readdirSync(directory, { withFileTypes: true })) {
    if (entry.isDirectory()) removeCgroup(join(directory, entry.name));
  }
  rmdirSync(directory);
}

async function removeEngine(name: string): Promise<void> {
  await stopEngine(name, "SIGKILL");
  // cgroup v2 has one hierarchy, v1 one for each controller.
  const hierarchies = ["", ...readdirSync("/sys/fs/cgroup")];
  await eventually(() => {
    try {
      for (const hierarchy of hierarchies) removeCgroup(join("/sys/fs/cgroup", hierarchy, engineCgroup(name)));
      return true;
    } catch (error) {
      // A killed process holds its cgroup until the kernel has finished with it.
      if ((error as NodeJS.ErrnoException).code === "EBUSY") return false;
      throw error;
    }
  }, 10_000);
  rmSync(daemonFile(name), { recursive: true, force: true });
}

/** An engine that is down or out of date is replaced by an empty one: nothing that it left is worth mending. */
export async function ensureEngine(daemon: EngineDaemon, onStart: () => void): Promise<void> {
  if (await isCurrent(daemon)) return;
  onStart();
  await removeEngine(daemon.name);
  await startEngine(daemon);
}

/** Removes whichever of these go by the name: a daemon, the servers beside it, its containers and its namespace. */
export async function removeHost(name: string): Promise<void> {
  await stopDaemon(`${name}-host`, "SIGKILL");
  rmSync(daemonFile(`${name}-host`), { recursive: true, force: true });
  await deleteNamespace(name);
  await removeEngine(name);
}
