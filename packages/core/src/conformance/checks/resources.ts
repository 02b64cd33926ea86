import assert from "node:assert/strict";
import type { Outcome } from "../../contract/commands.js";
import type { EnvironmentSession } from "../../contract/session.js";
import { isPaddockError, messageOf } from "../../errors.js";
import { type Checks, unverified } from "../check.js";
import type { Kit } from "../kit.js";
import { output, refusal, requireTool, wordsOf } from "../observe.js";
import allocateScript from "../scripts/allocate.sh";
import spinScript from "../scripts/spin.sh";

/** How far a probe goes past a limit. It is fixed, so a probe does no harm where the limit is not enforced. */
export const EXCESS_MB = 192;
const SPIN_SECONDS = 3;
const STORAGE_NOTICE_SECONDS = 180;
const MIB = 1024 * 1024;

/** Touches one buffer of that size, once. */
export async function allocate(session: EnvironmentSession, sizeMb: number): Promise<Outcome> {
  await requireTool(session, "dd");
  const { outcome, exitCode, stderr } = await session.exec(["sh", "-c", allocateScript, "sh", String(sizeMb)]);
  if (outcome === "exited" && exitCode !== 0) unverified(`dd could not allocate ${sizeMb} MiB: ${stderr.trim()}`);
  return outcome;
}

/** Cores in use by bounded busy loops, from the shell's own account of its children's time. */
async function spinningCores(session: EnvironmentSession, loops: number): Promise<number> {
  const argv = ["sh", "-c", spinScript, "sh", String(loops), String(SPIN_SECONDS)];
  const { stdout, durationMs } = await session.exec(argv, { timeoutMs: 120_000 });
  const seconds = [...stdout.matchAll(/(\d+)m\s*([\d.]+)s/g)].map(
    ([, minutes, rest]) => Number(minutes) * 60 + Number(rest),
  );
  assert.equal(seconds.length, 4, `times printed ${JSON.stringify(stdout)}`);
  return seconds.reduce((sum, part) => sum + part) / (durationMs / 1000);
}

/** Some limits depend on the machine behind the provider, which says so at open. */
function openIfPossible(kit: Kit, params: object): Promise<EnvironmentSession> {
  return kit.open(params).catch((error: unknown) => {
    throw isPaddockError(error, "unsupported") ? unverified(`refused here: ${error.message}`) : error;
  });
}

async function seeEndedForStorage(session: EnvironmentSession, storageMb: number): Promise<string> {
  const sizeMb = storageMb + EXCESS_MB;
  const filling = session.exec(
    `dd if=/dev/zero of=filler bs=1048576 count=${sizeMb} && sleep ${STORAGE_NOTICE_SECONDS}`,
  );
  const error = await filling.then(
    () => assert.fail(`${sizeMb} MiB stayed for ${STORAGE_NOTICE_SECONDS} s under a limit of ${storageMb}`),
    (cause: unknown) => cause,
  );
  assert.ok(isPaddockError(error, "session_lost") && error.reason === "storage_limit", messageOf(error));
  assert.ok(error.fromInside, "the loss was not blamed on the sandbox's own files");
  return `under ${storageMb} MiB, 4 MiB were written, and ${sizeMb} ended the session with the reason storage_limit`;
}

export const resourceChecks: Checks = {
  async "kills at the memory limit, and says why"(kit) {
    const { memoryMb } = kit.sizes;
    const params = { resources: { memory_mb: memoryMb } };
    if (!kit.capabilities.resources.includes("memory_mb")) return refusal(kit, params);
    const session = await kit.open(params);
    assert.equal(await allocate(session, Math.floor(memoryMb / 4)), "exited", "an allocation within the limit died");
    const outcome = await allocate(session, memoryMb + EXCESS_MB);
    assert.notEqual(outcome, "exited", `${memoryMb + EXCESS_MB} MiB were allocated under a limit of ${memoryMb}`);
    if (outcome !== "out-of-memory") unverified(`the allocation ended as ${outcome}, which does not say why`);
    assert.equal((await session.exec("exit 137")).outcome, "exited");
    assert.equal((await session.exec("sleep 30", { timeoutMs: 200 })).outcome, "timeout");
    return `under ${memoryMb} MiB, a quarter of that fitted and ${memoryMb + EXCESS_MB} MiB ended as ${outcome}; exit 137 and a time-out did not`;
  },

  async "throttles at the CPU limit"(kit) {
    const { cpu } = kit.sizes;
    if (!kit.capabilities.resources.includes("cpu")) return refusal(kit, { resources: { cpu } });
    const controlCpu = Math.floor(cpu) + 1;
    const [limited, control] = await Promise.all([
      kit.open({ resources: { cpu } }),
      kit.open({ resources: { cpu: controlCpu } }),
    ]);
    // At the same time, so that both meet the same load.
    const [usedCores, freeCores] = await Promise.all([
      spinningCores(limited, controlCpu),
      spinningCores(control, controlCpu),
    ]);
    const seen = `${usedCores.toFixed(2)} cores under a limit of ${cpu}, and ${freeCores.toFixed(2)} under ${controlCpu}`;
    assert.ok(usedCores <= cpu * 1.3 + 0.03, `busy loops used ${seen}`);
    if (freeCores < cpu * 1.6 + 0.03) unverified(`the machine was too busy to tell: ${seen}`);
    return `busy loops used ${seen}`;
  },

  async "tells tools how many cores they have"(kit) {
    if (!kit.capabilities.resources.includes("cpu")) return refusal(kit, { resources: { cpu: 1 } });
    const session = await kit.open({ resources: { cpu: 1 } });
    const [threads, cores] = wordsOf(await output(session, 'echo "${OMP_NUM_THREADS:-unset}"; nproc || echo unknown'));
    assert.ok(cores === "1" || threads === "1", `with 1 CPU, nproc is ${cores} and OMP_NUM_THREADS is ${threads}`);
    return `with 1 CPU, nproc was ${cores} and OMP_NUM_THREADS ${threads}`;
  },

  async "stops writes at the storage limit"(kit) {
    const { storageMb } = kit.sizes;
    const params = { resources: { storage_mb: storageMb } };
    if (!kit.capabilities.resources.includes("storage_mb")) return refusal(kit, params);
    const session = await openIfPossible(kit, params);
    await requireTool(session, "dd");
    const write = (sizeMb: number): string =>
      `dd if=/dev/zero of=filler bs=1048576 count=${sizeMb}; code=$?; rm filler; exit $code`;
    await output(session, write(4));
    if (kit.provider.endsAtStorageLimit) return seeEndedForStorage(session, storageMb);
    const { exitCode, stderr } = await session.exec(write(storageMb + EXCESS_MB), { env: { LC_ALL: "C" } });
    assert.notEqual(exitCode, 0, `${storageMb + EXCESS_MB} MiB were written under a limit of ${storageMb}`);
    if (!/no space left|quota exceeded/i.test(stderr))
      unverified(`the write failed for another reason: ${stderr.trim()}`);
    return `under ${storageMb} MiB, 4 MiB were written and ${storageMb + EXCESS_MB} were not`;
  },

  async "gives the GPUs that were asked for"(kit) {
    if (!kit.capabilities.resources.includes("gpu")) return refusal(kit, { resources: { gpu: 1 } });
    const { gpu } = kit.spec().phases.setup.resources;
    if (!gpu) return unverified("GPUs cost money, so set resources.gpu in the params to check them");
    const session = await openIfPossible(kit, {});
    await requireTool(session, "nvidia-smi");
    const names = (await output(session, "nvidia-smi -L")).trim().split("\n");
    assert.equal(names.length, gpu);
    return `nvidia-smi listed ${names.join("; ")}`;
  },

  async "changes limits at a phase change"(kit) {
    const { memoryMb } = kit.sizes;
    const hogMb = memoryMb + EXCESS_MB;
    const roomy = { memory_mb: memoryMb * Math.ceil((2 * hogMb) / memoryMb) };
    const params = { resources: roomy, run_resources: { memory_mb: memoryMb }, evaluation_resources: roomy };
    if (!kit.capabilities.resizableResources.includes("memory_mb")) return refusal(kit, params);
    const session = await kit.open(params);
    assert.equal(await allocate(session, hogMb), "exited", "the set-up phase lacked its memory");
    await session.enterPhase("run");
    assert.notEqual(await allocate(session, hogMb), "exited", "the run phase's lower limit was not in force");
    await session.enterPhase("verify");
    assert.equal(await allocate(session, hogMb), "exited", "the verify phase's higher limit was not in force");
    return `${hogMb} MiB fitted under ${roomy.memory_mb}, died under ${memoryMb} in the run phase, and fitted again`;
  },

  async "reports usage"(kit) {
    const session = await kit.open();
    const before = await session.usage();
    if (!kit.capabilities.usage) {
      assert.deepEqual(before, { cpuTimeMs: null, peakMemoryBytes: null });
      return "not advertised; both figures were null";
    }
    // The allocation has to raise the peak, or a constant would pass.
    const sizeMb = Math.ceil((before.peakMemoryBytes ?? 0) / MIB) + 32;
    if (sizeMb > EXCESS_MB) unverified(`the peak of a new session was already ${before.peakMemoryBytes} bytes`);
    await allocate(session, sizeMb);
    await output(session, "n=0; while [ $((n += 1)) -lt 100000 ]; do :; done");
    const { cpuTimeMs, peakMemoryBytes } = await session.usage();
    assert.ok(cpuTimeMs !== null || peakMemoryBytes !== null, "both figures are null");
    assert.ok(cpuTimeMs === null || cpuTimeMs > (before.cpuTimeMs ?? 0), "CPU time did not grow with a busy loop");
    assert.ok(peakMemoryBytes === null || peakMemoryBytes >= sizeMb * MIB, "the peak is below what was allocated");
    return `after a busy loop and a ${sizeMb} MiB allocation: ${cpuTimeMs} ms of CPU, a peak of ${peakMemoryBytes} bytes`;
  },
};
