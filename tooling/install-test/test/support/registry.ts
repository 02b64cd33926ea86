import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { afterAll } from "vitest";

/**
 * Stands in for a registry, for the scope @paddock alone, so that no test can fetch those names from elsewhere. With
 * the packed packages it is the world after a release; with none, the world before it.
 */
export async function startRegistry(packages) {
  const requests = [];
  const bodies = new Map();
  const server = createServer(({ method, url }, response) => {
    const path = decodeURIComponent(url);
    requests.push(`${method} ${path}`);
    const body = method === "GET" ? bodies.get(path) : undefined;
    response.writeHead(body ? 200 : 404, { "cache-control": "no-store" }).end(body ?? "{}");
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  afterAll(() => server.close().closeAllConnections());

  const url = `http://127.0.0.1:${server.address().port}`;
  for (const { manifest, tarball } of packages) {
    const { name, version } = manifest;
    const bytes = readFileSync(tarball);
    const path = `/${name}/-/${version}.tgz`;
    const dist = { tarball: url + path, integrity: `sha512-${createHash("sha512").update(bytes).digest("base64")}` };
    const versions = { [version]: { ...manifest, dist } };
    bodies.set(path, bytes).set(`/${name}`, JSON.stringify({ name, "dist-tags": { latest: version }, versions }));
  }
  return { requests, url };
}
