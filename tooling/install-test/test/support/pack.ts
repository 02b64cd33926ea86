import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** Packs and unpacks every published package once, in a folder outside the checkout. */
export default function pack({ provide }) {
  const root = fileURLToPath(new URL("../../../..", import.meta.url));
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "paddock-install-test-")));
  const destination = join(scratch, "tarballs");
  execFileSync("pnpm", ["--filter=./packages/*", "--filter=./apps/*", "pack", "--pack-destination", destination], {
    cwd: root,
  });
  const packages = readdirSync(destination).map((name) => {
    const [tarball, folder] = [join(destination, name), join(scratch, "unpacked", name)];
    mkdirSync(folder, { recursive: true });
    execFileSync("tar", ["-xzf", tarball, "--strip-components=1", "-C", folder]);
    return { tarball, folder, manifest: JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) };
  });
  provide("packed", { root, scratch, packages });
  return () => rmSync(scratch, { recursive: true, force: true });
}
