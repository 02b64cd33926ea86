import dns from "node:dns";
import { once } from "node:events";
import { syncBuiltinESMExports } from "node:module";
import { type AddressInfo, isIPv4, type Server, Socket } from "node:net";

const REFUSALS = Symbol.for("paddock.stand-in.refusals");
const PROXY_VARIABLE = /^(?:https?|all|grpc)_proxy$/i;
const VENDOR_VARIABLE = /^(?:DAYTONA|MODAL|OPEN_?SANDBOX|AWS|OTEL)_/;
const globals = globalThis as { [REFUSALS]?: string[] };

function isLoopback(host: string): boolean {
  return ["localhost", "::1", "[::1]"].includes(host) || (isIPv4(host) && host.startsWith("127."));
}

/** Takes a URL or `host:port`. Also throws unless `confineToLoopback` has run. */
export function assertLoopback(address: string): void {
  if (!globals[REFUSALS]) throw new Error("Call confineToLoopback() before a vendor's SDK is used");
  const { hostname } = new URL(address.includes("://") ? address : `http://${address}`);
  if (!isLoopback(hostname)) throw new Error(`${address} is not on loopback`);
}

/** The hosts that this process was kept from. An SDK may swallow the error, so a suite expects none at its end. */
export function refusedHosts(): readonly string[] {
  return globals[REFUSALS] ?? [];
}

function refusalOf(host: string): Error | undefined {
  if (isLoopback(host)) return undefined;
  globals[REFUSALS]?.push(host);
  return new Error(`Refused to contact ${host}: this process is confined to loopback`);
}

/** `net.connect` hands on its arguments as one array. A Unix socket has no host. */
function hostOf(args: unknown[]): string {
  const [first, second] = args.flat();
  if (typeof first !== "object" || first === null) return typeof second === "string" ? second : "localhost";
  const { host, path } = first as { host?: string; path?: string };
  return (!path && host) || "localhost";
}

function guardConnections(): void {
  const { connect } = Socket.prototype;
  Socket.prototype.connect = function (this: Socket, ...args: unknown[]): Socket {
    const refusal = refusalOf(hostOf(args));
    if (!refusal) return Reflect.apply(connect, this, args);
    Object.assign(this, { connecting: true });
    setImmediate(() => this.destroy(refusal));
    return this;
  };
}

/** gRPC looks a name up by itself, before any socket exists. */
function guardLookUps(): void {
  for (const owner of [dns, dns.promises, dns.Resolver.prototype, dns.promises.Resolver.prototype]) {
    for (const name of Object.getOwnPropertyNames(owner).filter((key) => /^(?:lookup$|resolve)/.test(key))) {
      const original = Reflect.get(owner, name);
      Reflect.set(owner, name, function (this: unknown, host: string, ...rest: unknown[]): unknown {
        const refusal = refusalOf(host);
        if (!refusal) return Reflect.apply(original, this, [host, ...rest]);
        const callback = rest.at(-1);
        return typeof callback === "function" ? process.nextTick(callback, refusal) : Promise.reject(refusal);
      });
    }
  }
  syncBuiltinESMExports();
}

/** For the rest of this process, connections and look-ups reach only loopback and Unix sockets, through no proxy. */
export function confineToLoopback(): void {
  if (globals[REFUSALS]) return;
  globals[REFUSALS] = [];
  for (const name of Object.keys(process.env)) if (PROXY_VARIABLE.test(name)) delete process.env[name];
  guardConnections();
  guardLookUps();
}

/** So that a contributor's own account and endpoints never take part in a test. */
export function forgetVendorVariables(): void {
  for (const name of Object.keys(process.env)) if (VENDOR_VARIABLE.test(name)) delete process.env[name];
}

/** Variables that confine a child Node process from its first line. */
export function confinedChildVariables(): Record<string, string> {
  return { NODE_OPTIONS: `--import=${new URL("../dist/loopback-only.js", import.meta.url)}` };
}

/** Resolves to the server's `http://127.0.0.1:port`. */
export async function listenOnLoopback(server: Server, port = 0): Promise<string> {
  await once(server.listen(port, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
