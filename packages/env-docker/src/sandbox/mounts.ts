import { opendir, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { posix, resolve } from "node:path";
import { absolutePathSchema, messageOf, PaddockError, z } from "@paddock/core/provider";
import type Docker from "dockerode";
import type { Engine } from "../engine/index.js";
import { runScript } from "./run-script.js";

const SHORT_FORM = /^([^:]+):(\/[^:]*)(?::(ro|rw))?$/;
const HOST_PATH = /^[/.~]|\//;

const longFormSchema = z
  .strictObject({
    source: z.string().min(1).optional(),
    target: absolutePathSchema,
    type: z.enum(["bind", "engine-bind", "volume", "tmpfs"]).optional(),
    read_only: z.boolean().optional(),
    mode: z.enum(["", "ro", "rw"]).optional(),
  })
  .refine(
    ({ type, source }) => type === "volume" || (type === "tmpfs") === !source,
    "needs a source, unless it is a tmpfs",
  )
  .refine(({ mode, read_only }) => !mode || read_only === undefined, "has both mode and read_only. Keep one");

export const mountSchema = z.union([
  z.string().regex(SHORT_FORM, 'expected "source:/target", with nothing after it but ":ro" or ":rw"'),
  longFormSchema,
]);

type MountParam = z.output<typeof mountSchema>;

export interface PlannedMount {
  settings: Docker.MountSettings;
  /** Set for a path on this machine, which the engine may not share. */
  localPath?: string;
}

function longFormOf(mount: MountParam): z.output<typeof longFormSchema> {
  if (typeof mount !== "string") return mount;
  const [, source, target = "", mode] = SHORT_FORM.exec(mount) ?? [];
  return { source, target, read_only: mode === "ro" };
}

/** The engine's `Mounts`, unlike its `Binds`, never makes an empty folder of a path that is missing. */
export async function planMount(mount: MountParam): Promise<PlannedMount> {
  const { source = "", target, read_only, mode, type = HOST_PATH.test(source) ? "bind" : "volume" } = longFormOf(mount);
  const settings = { Source: source, Target: target, ReadOnly: read_only ?? mode === "ro" };
  if (type !== "bind") return { settings: { ...settings, Type: type === "engine-bind" ? "bind" : type } };
  const localPath = resolve(source.replace(/^~(?=\/|$)/, () => homedir()));
  await stat(localPath).catch((error: unknown) => {
    const wayOut = "Create it; for a path on the engine's machine, set the mount's type to \"engine-bind\"";
    throw new PaddockError("invalid_spec", `mounts: ${messageOf(error)}. ${wayOut}`, { cause: error });
  });
  return { settings: { ...settings, Type: "bind", Source: localPath }, localPath };
}

export function unsharedPathError(path: string, engine: Engine): PaddockError {
  const fault = `the engine at ${engine.address.host} does not see this machine's ${path}`;
  const wayOut = "Copy it in with upload(); for the engine's own path, set the mount's type to \"engine-bind\"";
  return new PaddockError("unsupported", `mounts: ${fault}. ${wayOut}`);
}

/** A path whose size and time of change are the same inside and here, if the two are one. */
async function witnessOf(localPath: string): Promise<string> {
  if (!(await stat(localPath)).isDirectory()) return "";
  for await (const entry of await opendir(localPath)) if (entry.isFile()) return entry.name;
  return "";
}

/** A remote or nested engine resolves a path on its own machine, where it may be another folder of the same name. */
export async function verifyMount(engine: Engine, containerId: string, mount: PlannedMount): Promise<void> {
  const { localPath, settings } = mount;
  if (localPath === undefined) return;
  const changedAt = async (name: string): Promise<number> =>
    Math.floor((await stat(resolve(localPath, name))).mtimeMs / 1000);
  const isShared = async (name: string): Promise<boolean> => {
    const before = await changedAt(name);
    const { output } = await runScript(engine, containerId, 'stat -L -c %Y "$1"', [posix.join(settings.Target, name)]);
    // Another sandbox may be writing there meanwhile.
    return Number(output) >= before && Number(output) <= (await changedAt(name));
  };
  const witness = await witnessOf(localPath);
  // A file that has gone since the listing proves nothing, and the folder itself then decides.
  if (witness && (await isShared(witness).catch(() => false))) return;
  if (!(await isShared(""))) throw unsharedPathError(localPath, engine);
}
