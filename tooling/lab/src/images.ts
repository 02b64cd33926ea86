import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { AUTHORITY } from "./certificates.js";
import { IMAGES, type ImageName, RECIPES } from "./image-recipes.js";
import { CACHE_DIR } from "./paths.js";
import { type Argv, CLEAN_ENV, fingerprint, run } from "./run.js";

const DIRECTORY = join(CACHE_DIR, "images");
const RECIPE_LABEL = "paddock-lab.recipe";

const BUSYBOX_SCRIPT = `
  root=$(mktemp -d) && trap 'rm -rf "$root"' EXIT && cd "$root" && chmod 755 .
  mkdir -p bin etc home root usr/bin var && mkdir -m 1777 tmp
  cp /bin/busybox bin/ && chroot . /bin/busybox --install /bin && ln -s /bin/env usr/bin/env
  printf '%s\\n' root:x:0:0::/root:/bin/sh nobody:x:65534:65534::/home:/bin/false >etc/passwd
  printf '%s\\n' root:x:0: nogroup:x:65534: >etc/group
  tar -cf "$1" .`;

/** The command that writes the image's file system to the tarball named after it. */
function buildCommand(name: ImageName): Argv {
  const { packages, setup } = RECIPES[name];
  if (packages.length === 0) return ["sh", "-ec", BUSYBOX_SCRIPT, "sh"];
  const trust = ['cp "$LAB_CA" "$1/usr/local/share/ca-certificates/lab.crt"', 'chroot "$1" update-ca-certificates'];
  const hooks = [
    'cp "$LAB_NODE" "$1/usr/local/bin/node"',
    // Fails here, not in some test, if this Node needs libraries that the image lacks.
    'chroot "$1" /usr/local/bin/node --version',
    ...(packages.includes("ca-certificates") ? trust : []),
    ...setup.map((command) => `chroot "$1" sh -c '${command}'`),
    'rm -f "$1/etc/resolv.conf" "$1/etc/hostname"',
  ];
  return [
    "mmdebstrap",
    ...["--variant=essential", "--format=tar", `--include=${packages.join(",")}`, "--dpkgopt=force-unsafe-io"],
    ...["doc", "info", "locale", "man"].map((folder) => `--dpkgopt=path-exclude=/usr/share/${folder}/*`),
    ...hooks.map((hook) => `--customize-hook=${hook}`),
    "bookworm",
  ];
}

/** Resolves to the image's tarball, which is built only if its recipe is new. */
export async function ensureTarball(name: ImageName, onBuild: () => void = () => {}): Promise<string> {
  const command = buildCommand(name);
  const recipe = fingerprint([command, process.version, readFileSync(AUTHORITY.certificateFile, "utf8")]);
  const tarball = join(DIRECTORY, `${name}-${recipe}.tar`);
  if (existsSync(tarball)) return tarball;

  onBuild();
  mkdirSync(DIRECTORY, { recursive: true });
  for (const file of readdirSync(DIRECTORY)) if (file.startsWith(`${name}-`)) rmSync(join(DIRECTORY, file));
  // This is the one step that uses the machine's network, so it keeps the caller's proxy settings.
  const env = { ...process.env, ...CLEAN_ENV, LAB_CA: AUTHORITY.certificateFile, LAB_NODE: process.execPath };
  await run([...command, `${tarball}.partial`], { env });
  await run(["sync", `${tarball}.partial`]);
  renameSync(`${tarball}.partial`, tarball);
  return tarball;
}

export function docker(dockerHost: string, ...args: string[]): Argv {
  return ["docker", "--host", dockerHost, ...args];
}

export async function ensureImported(dockerHost: string, name: ImageName, tarball: string): Promise<void> {
  const { settings } = RECIPES[name];
  const label = `${RECIPE_LABEL}=${fingerprint([tarball, settings])}`;
  if (await run(docker(dockerHost, "images", "--quiet", "--filter", `label=${label}`, IMAGES[name]))) return;
  const changes = [...settings, `LABEL ${label}`].flatMap((setting) => ["--change", setting]);
  await run(docker(dockerHost, "import", ...changes, tarball, IMAGES[name]));
}
