import { ADDRESSES, GREETING, HOST_SERVER, LOOPBACK_RESOLVER, PORTS } from "../world.js";
import { serveDns } from "./dns.js";
import { createFixtures } from "./fixtures.js";
import { createTcpEcho, listenLogged, serveUdpEcho } from "./sockets.js";
import { createTlsWebServer, createWebServer } from "./web.js";

async function serveInternet(): Promise<void> {
  await createFixtures();
  const { allowed, denied, other, linkLocal, dns, otherDns } = ADDRESSES;
  for (const address of [allowed, denied, other, linkLocal].flatMap(Object.values)) {
    for (const port of [PORTS.http, PORTS.oddHttp]) await listenLogged(createWebServer(), address, port);
    for (const port of [PORTS.https, PORTS.oddHttps]) {
      await listenLogged(createTlsWebServer(address, port), address, port);
    }
    await listenLogged(createTcpEcho(), address, PORTS.tcpEcho);
    await listenLogged(createTcpEcho(GREETING), address, PORTS.tcpGreeting);
    await serveUdpEcho(address, PORTS.udpEcho);
  }
  for (const address of [dns, otherDns].flatMap(Object.values)) await serveDns(address);
}

async function serveHost(): Promise<void> {
  await listenLogged(createWebServer(), "::", HOST_SERVER.port);
  for (const address of ["127.0.0.1", "::1"]) await listenLogged(createWebServer(), address, HOST_SERVER.loopbackPort);
  await serveDns(LOOPBACK_RESOLVER);
}

// The servers outlive the checkout that started them.
process.chdir("/");
await (process.argv[2] === "internet" ? serveInternet() : serveHost());
console.log("listening on every port");
