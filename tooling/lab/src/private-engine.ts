import { once } from "node:events";
import { copyFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { type AddressInfo, createServer, type Server } from "node:net";
import { join } from "node:path";
import { AUTHORITY, issueCertificate } from "./certificates.js";
import { daemonFile, liveDaemon, startDaemon, writeJson } from "./daemons.js";
import { describeEngine, type LabEngine } from "./describe.js";
import { dockerDaemon, engineHost, removeHost, startEngine, stopEngine } from "./engine.js";
import type { ImageName } from "./image-recipes.js";
import { ensureImported } from "./images.js";
import { withLock } from "./lock.js";
import { createHostNamespace } from "./namespaces.js";
import { processIdentity } from "./processes.js";
import { hostServers } from "./services.js";
import { daemonNames, labProblem, readReadyRecord } from "./state.js";
import { ADDRESSES, LOOPBACK_RESOLVER } from "./world.js";

export interface PrivateEngineOptions {
  /** `tcp` and `tls` listen on the caller's loopback; `tls` demands a client certificate. Default: `unix`. */
  transport?: "unix" | "tcp" | "tls";
  /** Default: busybox alone, since the others take seconds to import. */
  images?: ImageName[];
  /** `loopback` makes the engine forward its containers' look-ups from its own namespace, as under systemd-resolved. */
  resolver?: "internet" | "loopback";
  /** Runs containers in a user namespace, as a rootless engine does. */
  remapsUsers?: boolean;
  /** Keys of `daemon.json`, over the lab's own. */
  daemonConfig?: Record<string, unknown>;
}

export interface PrivateEngine extends LabEngine, AsyncDisposable {
  /** The engine's Unix socket, which is there whatever the transport. */
  socketHost: string;
  /** Ends the engine and its containers' processes. SIGKILL is a crash. */
  stop(signal?: "SIGTERM" | "SIGKILL"): Promise<void>;
  /** Starts a stopped engine again, with its data and at its address. */
  start(): Promise<void>;
  restart(signal?: "SIGTERM" | "SIGKILL"): Promise<void>;
  /** Removes the engine with all that it holds. Repeatable. */
  close(): Promise<void>;
}

const FIRST_HOST_NUMBER = 10;

/** Removes the private engines of tests that died before they could. The caller holds the lock. */
export async function sweepPrivateEngines(): Promise<void> {
  for (const name of daemonNames().filter((name) => /^private-\d+$/.test(name))) {
    const file = daemonFile(name, "owner.json");
    const owner = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;
    if (!owner || owner.identity !== processIdentity(owner.pid)) await removeHost(name);
  }
}

function claimHostNumber(): Promise<number> {
  return withLock(async () => {
    await sweepPrivateEngines();
    let hostNumber = FIRST_HOST_NUMBER;
    while (existsSync(daemonFile(`private-${hostNumber}`))) hostNumber++;
    const name = `private-${hostNumber}`;
    mkdirSync(daemonFile(name));
    writeJson(daemonFile(name, "owner.json"), { pid: process.pid, identity: processIdentity(process.pid) });
    return hostNumber;
  });
}

async function prepareTls(name: string) {
  const directory = daemonFile(name, "client");
  mkdirSync(directory);
  const client = { certificateFile: join(directory, "cert.pem"), keyFile: join(directory, "key.pem") };
  const server = { certificateFile: daemonFile(name, "cert.pem"), keyFile: daemonFile(name, "key.pem") };
  copyFileSync(AUTHORITY.certificateFile, join(directory, "ca.pem"));
  await issueCertificate(client, "client", ["extendedKeyUsage=clientAuth"]);
  await issueCertificate(server, "engine", ["subjectAltName=IP:127.0.0.1,DNS:localhost"]);
  return {
    env: { DOCKER_TLS_VERIFY: "1", DOCKER_CERT_PATH: directory },
    config: {
      tlsverify: true,
      tlscacert: AUTHORITY.certificateFile,
      tlscert: server.certificateFile,
      tlskey: server.keyFile,
    },
  };
}

async function listenOnLoopback(port: number): Promise<Server> {
  const server = createServer().listen(port, "127.0.0.1");
  await once(server, "listening");
  return server;
}

/** A Docker engine for one test to stop, restart or configure, linked to the lab's stand-in internet. */
export async function startPrivateEngine(options: PrivateEngineOptions = {}): Promise<PrivateEngine> {
  const { transport = "unix", images = ["busybox"], resolver = "internet" } = options;
  const problem = labProblem();
  if (problem) throw new Error(`A private engine needs the lab, but ${problem}. Guard the test with findLab().`);
  const hostNumber = await claimHostNumber();
  const name = `private-${hostNumber}`;
  const socketHost = engineHost(name);
  // Once only: afterwards the name may belong to another test.
  let closed: Promise<void> | undefined;
  const close = () => (closed ??= withLock(() => removeHost(name)));

  try {
    await createHostNamespace(name, hostNumber);
    const tls = transport === "tls" ? await prepareTls(name) : undefined;
    const daemon = dockerDaemon(name, {
      // Containers on the default bridge are given the second, since they cannot reach the first.
      nameservers: resolver === "loopback" ? [LOOPBACK_RESOLVER, ADDRESSES.dns.ipv4] : undefined,
      remapsUsers: options.remapsUsers,
      daemonConfig: {
        hosts: transport === "unix" ? [socketHost] : [socketHost, "fd://"],
        ...tls?.config,
        ...options.daemonConfig,
      },
    });

    let port = 0;
    const start = async () => {
      if (closed || liveDaemon(name)) throw new Error(`The private engine is ${closed ? "closed" : "running"}.`);
      // A socket stays in the namespace that made it, so the engine itself serves our loopback, with no relay.
      const listener = transport === "unix" ? undefined : await listenOnLoopback(port);
      if (listener) port = (listener.address() as AddressInfo).port;
      await startEngine(daemon, listener);
    };
    const stop = async (signal?: NodeJS.Signals) => {
      if (!closed) await stopEngine(name, signal);
    };
    await startDaemon(hostServers(name));
    await start();
    const { tarballs } = readReadyRecord();
    await Promise.all(images.map((image) => ensureImported(socketHost, image, tarballs[image])));

    const described = describeEngine(name);
    const dockerHost = transport === "unix" ? socketHost : `tcp://127.0.0.1:${port}`;
    return {
      ...described,
      dockerHost,
      socketHost,
      env: { ...described.env, DOCKER_HOST: dockerHost, ...tls?.env },
      start,
      stop,
      restart: (signal) => stop(signal).then(start),
      close,
      [Symbol.asyncDispose]: close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
