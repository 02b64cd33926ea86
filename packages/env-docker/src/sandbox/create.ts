import {
  type CreateContext,
  LABELS,
  PaddockError,
  prepareWorkdir,
  raceAbort,
  readableCommand,
  type SandboxDriver,
} from "@paddock/core/provider";
import { connectEngine, type Engine } from "../engine/index.js";
import { resolveImage } from "../image/resolve.js";
import { prepareNetwork } from "../network/index.js";
import type { DockerSpec } from "../options.js";
import { Limits } from "../resources/limits.js";
import { ServiceGroup } from "../services/group.js";
import { mainStartOf, withMainService } from "../services/main-spec.js";
import { checkWarnings, startContainer } from "./container.js";
import { DockerDriver } from "./driver.js";
import { EarlyShell } from "./early-shell.js";
import { type MainProgram, runAsFirstProcess, unusualVariablesOf } from "./entrypoint.js";
import { checkFirstProcess, startWatching } from "./first-process.js";
import { waitUntilHealthy } from "./healthcheck.js";
import { planMount, verifyMount } from "./mounts.js";
import { writeNameFiles } from "./name-files.js";
import { keepTail, runAsRoot } from "./run-script.js";
import { SharedStore } from "./shared-store.js";
import { planStartup, runStartup } from "./startup.js";

function keptCommands({ address }: Engine, name: string, workdir: string): SandboxDriver["kept"] {
  const command = (...args: string[]): string => readableCommand(["docker", ...address.cliFlags, ...args]);
  return { enterCommand: command("exec", "-it", "-w", workdir, name, "sh"), removeCommand: command("rm", "-fv", name) };
}

/** Resolves to undefined, after cleaning up, if the ENTRYPOINT ran as PID 1 and exited with 0. */
async function tryToCreate(
  spec: DockerSpec,
  context: CreateContext,
  group: ServiceGroup | undefined,
  entrypointMayBeFirst: boolean,
): Promise<SandboxDriver | undefined> {
  const { params } = spec;
  const { signal } = context;
  const mounts = await Promise.all(params.mounts.map(planMount));
  const engine = await raceAbort(connectEngine(params), signal);
  const store = SharedStore.plan(engine, params, context);
  if (store) mounts.push({ settings: store.mount });
  const limits = new Limits(engine, await raceAbort(engine.info(), signal), spec, context);
  context.onFailure(async () => limits.release());
  const { reference, image, release: releaseImage } = await raceAbort(resolveImage(engine, params, context), signal);
  const targets = mounts.map(({ settings }) => settings.Target);
  const place = await group?.placeMain();
  const network = place?.network ?? (await prepareNetwork(engine, spec, targets, context));
  mounts.push(...(place?.mounts ?? []));

  const name = params.name || context.id;
  const workdir = params.setup.workdir ?? (image.Config.WorkingDir || "/");
  const env = { ...limits.variables, ...params.env_variables };
  const plan = { params, env, name, image: reference, limits, mounts, network };
  const owned = await startContainer(engine, plan, context);
  context.onFailure(owned.remove);
  releaseImage();
  checkWarnings(owned.warnings, context);

  const { id } = owned.container;
  // PID 1's outputs are drained from here on, since root inside can write to them.
  const tail = keepTail(owned.streams);
  group?.mainLog.follow(owned.streams);
  const checking = checkFirstProcess(owned.streams, tail, { image: reference, workdir });
  const start = mainStartOf(params, image);
  const startup = planStartup(start.params, start.image, start.workdir ?? workdir);
  // A start-up program may change the user's groups or kill other shells, so no shell starts before one.
  const earlyShell = startup || group ? undefined : new EarlyShell(engine, id, env);
  context.onFailure(async () => earlyShell?.release());
  const attaching = network.attach(owned.container, () => earlyShell?.start());
  // If both fail, the check gives the reason.
  await raceAbort(Promise.allSettled([checking, attaching]), signal);
  const { hasWorkdir } = await checking;
  const nameFiles = await attaching;
  if (nameFiles) await raceAbort(writeNameFiles(engine, owned, tail, nameFiles), signal);
  const orders = { isKept: params.keep, expiresAtMs: Number(context.labels[LABELS.expiresAt]) };
  const isFirst = entrypointMayBeFirst && startup?.handoverMark !== undefined;
  if (!isFirst) startWatching(owned.streams, orders);
  if (!hasWorkdir) {
    // The engine would create it for root, and the session's user, who owns PID 1, could not write there.
    const run = async (argv: readonly string[]) => (await runAsRoot(engine, id, argv)).output;
    await raceAbort(prepareWorkdir(run, { workdir, owner: { pid: 1 } }), signal);
  }
  await raceAbort(Promise.all(mounts.map((mount) => verifyMount(engine, id, mount))), signal);

  await group?.startMain();
  const startupEnv = { ...unusualVariablesOf(image), ...env };
  let main: MainProgram | undefined = { isImagesOwn: () => false, release: () => {} };
  if (isFirst) main = await runAsFirstProcess(engine, owned, { startup, env: startupEnv, orders, tail }, context);
  else if (startup) main.release = await runStartup(engine, id, startup, startupEnv, context, group?.mainLog.follow);
  if (!main) {
    await owned.remove();
    limits.release();
    await network.release();
    return undefined;
  }
  context.onFailure(async () => main.release());
  const isChecked = start.params.setup.image_startup !== "none";
  const health = isChecked ? waitUntilHealthy(engine, id, start.image, { env, signal }) : Promise.resolve();
  await (group ? group.whenReady(health) : health);

  const kept = params.keep ? keptCommands(engine, name, workdir) : undefined;
  const parts = { engine, image, env, owned, network, limits, workdir, kept, main, earlyShell, store, group, context };
  return new DockerDriver(parts);
}

/** An ENTRYPOINT that starts daemons and exits cannot be PID 1, so it runs again in a new container, beside Paddock's shell. */
async function createMain(spec: DockerSpec, context: CreateContext, group?: ServiceGroup): Promise<SandboxDriver> {
  return (
    (await tryToCreate(spec, context, group, true)) ??
    ((await tryToCreate(spec, context, group, false)) as SandboxDriver)
  );
}

export async function createSandbox(givenSpec: DockerSpec, context: CreateContext): Promise<SandboxDriver> {
  const spec = withMainService(givenSpec);
  const { params } = spec;
  if (!params.setup.image && !params.setup.dockerfile && !params.setup.snapshot) {
    const example = '{"setup": {"image": "python:3.13-slim"}}';
    throw new PaddockError("invalid_spec", `docker needs setup.image or setup.dockerfile, as in ${example}`, {
      path: ["setup", "image"],
    });
  }
  if (Object.keys(params.setup.services ?? {}).length === 0) return createMain(spec, context);
  const group = await ServiceGroup.start(await raceAbort(connectEngine(params), context.signal), spec, context);
  return createMain(spec, group.context, group).catch((error: unknown) => {
    // The failure of a side service is what ended main's own start.
    group.context.signal.throwIfAborted();
    throw error;
  });
}
