import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { mayLimitStorage } from "../resources/storage.js";
import { connectEngine } from "./engine.js";
import { ensureImage } from "./images.js";

const CONTAINERD = [["driver-type", "io.containerd.snapshotter.v1"]];
const AMD64 = { Id: "sha256:1", Architecture: "amd64", Config: { WorkingDir: "/testbed" } };

/** Answers as the engine's source does. `describe` gets the platform of an inspect, which API 1.49 brought. */
async function standIn(ApiVersion, DriverStatus, describe) {
  const folder = mkdtempSync(join(tmpdir(), "paddock-test-"));
  const pulls = [];
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://engine");
    const answer = (body) => response.end(JSON.stringify(body));
    if (pathname === "/version") return answer({ ApiVersion, MinAPIVersion: "1.24", Os: "linux", Arch: "arm64" });
    if (pathname.endsWith("/info")) return answer({ DriverStatus });
    if (pathname.endsWith("/create")) return answer({ status: `Pull ${pulls.push(request.url)}` });
    const readsPlatform = Number(/^\/v1\.(\d+)/.exec(pathname)[1]) >= 49;
    answer(describe(readsPlatform ? JSON.parse(searchParams.get("platform")) : null));
  });
  await once(server.listen(join(folder, "sock")), "listening");
  onTestFinished(() => {
    server.close();
    rmSync(folder, { recursive: true });
  });
  return { pulls, engine: await connectEngine({ docker_host: `unix://${folder}/sock` }, { DOCKER_CONFIG: folder }) };
}

test.for(["linux/amd64", "linux/x86_64", "amd64", "linux/amd64/v2"])("%s is a local amd64 image", async (platform) => {
  const { engine, pulls } = await standIn("1.41", null, () => AMD64);
  expect([await ensureImage(engine, "a", { platform }), pulls]).toEqual([AMD64, []]);
});

test("containerd's store is asked for the platform, since it describes no other than the engine's own", async () => {
  const blank = { Id: "sha256:2", Architecture: "", Config: {} };
  const describe = (platform) => (platform?.os === "linux" && platform.architecture === "amd64" ? AMD64 : blank);
  const { engine, pulls } = await standIn("1.52", CONTAINERD, describe);
  expect([await ensureImage(engine, "a", { platform: "linux/amd64" }), pulls]).toEqual([AMD64, []]);
  // A blank description would lose the image's WORKDIR and ENTRYPOINT.
  await expect(ensureImage(engine, "a")).rejects.toMatchObject({ code: "image_not_found" });
  expect(pulls).toHaveLength(1);
});

test("containerd's store limits no storage, although its drivers have the names of those that do", () => {
  expect(mayLimitStorage({ Driver: "zfs", DriverStatus: null })).toBe(true);
  expect(mayLimitStorage({ Driver: "zfs", DriverStatus: CONTAINERD })).toBe(false);
});
