import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { hashSync } from "bcryptjs";
import { SERVER } from "./certificates.js";
import { type Daemon, daemonFile, isCurrent, startDaemon, stopDaemon } from "./daemons.js";
import { inNamespace } from "./namespaces.js";
import { packageFile } from "./paths.js";
import { ADDRESSES, REGISTRIES } from "./world.js";

const logSays = (name: string, text: string) => readFileSync(daemonFile(name, "log"), "utf8").includes(text);

function servers(name: string, namespace: string, role: string): Daemon {
  return {
    name,
    argv: inNamespace(namespace, [process.execPath, "servers.js", role]),
    cwd: packageFile("dist"),
    inputs: [packageFile("dist/servers.js"), SERVER.certificateFile].map((file) => readFileSync(file, "utf8")),
    isReady: () => logSays(name, "listening on every port"),
  };
}

export const internetServers = (): Daemon => servers("internet", "internet", "internet");
export const hostServers = (engineName: string): Daemon => servers(`${engineName}-host`, engineName, "host");

function registry(name: string, address: string, login?: { username: string; password: string }): Daemon {
  const config = {
    version: "0.1",
    storage: { filesystem: { rootdirectory: daemonFile(name, "data") }, delete: { enabled: true } },
    http: { addr: `${address}:443`, tls: { certificate: SERVER.certificateFile, key: SERVER.keyFile } },
    auth: login && { htpasswd: { realm: "Paddock lab", path: daemonFile(name, "htpasswd") } },
  };
  mkdirSync(daemonFile(name), { recursive: true });
  writeFileSync(daemonFile(name, "config.json"), JSON.stringify(config));
  if (login) writeFileSync(daemonFile(name, "htpasswd"), `${login.username}:${hashSync(login.password, 4)}\n`);
  return {
    name,
    argv: inNamespace("internet", ["docker-registry", "serve", daemonFile(name, "config.json")]),
    inputs: [config, login, readFileSync(SERVER.certificateFile, "utf8")],
    isReady: () => logSays(name, "listening on"),
  };
}

export function registries(): Daemon[] {
  return [
    registry("registry", ADDRESSES.registry.ipv4),
    registry("login-registry", ADDRESSES.loginRegistry.ipv4, REGISTRIES.login),
  ];
}

export async function ensureService(daemon: Daemon): Promise<void> {
  if (await isCurrent(daemon)) return;
  await stopDaemon(daemon.name);
  await startDaemon(daemon);
}
