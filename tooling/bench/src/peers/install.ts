import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { run } from "../run.js";
import { PYTHON_PEERS } from "./python.js";

export const IMAGE = "paddock-bench:latest";

/** Installs the peers by name, once, and builds the image that all of them run: the lab's Debian with SWE-ReX's server. */
export async function installPeers(peersDir: string, python: string, baseImage: string): Promise<void> {
  const [nodeDir, pythonDir, imageDir] = ["node", "python", "image"].map((name) => join(peersDir, name)) as [
    string,
    string,
    string,
  ];
  if (!existsSync(nodeDir)) await run("npm", ["install", "--prefix", nodeDir, "--ignore-scripts", "testcontainers@11"]);
  if (!existsSync(pythonDir)) {
    await run(python, ["-m", "venv", pythonDir]);
    await run(join(pythonDir, "bin", "pip"), ["install", ...PYTHON_PEERS, "aiohttp"]);
  }
  if (!existsSync(imageDir)) {
    const target = ["--target", join(imageDir, "packages"), "--python-version", "3.11", "--only-binary", ":all:"];
    await run(python, ["-m", "pip", "install", ...target, "swe-rex"]);
  }
  const launcher = String.raw`#!/usr/bin/python3\nfrom swerex.server import main\nmain()\n`;
  const dockerfile = `FROM ${baseImage}
COPY packages /usr/local/lib/python3.11/dist-packages
RUN printf '${launcher}' >/usr/local/bin/swerex-remote && chmod +x /usr/local/bin/swerex-remote && python3 -m compileall -q /usr/local/lib/python3.11\n`;
  await writeFile(join(imageDir, "Dockerfile"), dockerfile);
  await run("docker", ["build", "--quiet", "--tag", IMAGE, imageDir]);
}
