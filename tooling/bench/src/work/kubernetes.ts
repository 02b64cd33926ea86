import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { openSession } from "@paddock/core";
import provider from "@paddock/env-kubernetes";
import { type Cluster, findCluster, findLab } from "@paddock/lab";
import { inTurns, report, timeMs } from "../measure.js";

const ALLOWLIST = { network_mode: "allowlist", allowed_hosts: ["allowed.test"] } as const;
const OPEN_ROUNDS = 20;
const KUBELET_POLL_MS = 1000;

/**
 * The kubelet notices a started or stopped container at its next poll, so a start that follows a removal always meets the
 * same part of that interval. This spreads a contender's starts over all of it.
 */
function spreadOverPoll(measure: () => Promise<number>): () => Promise<number> {
  let round = 0;
  return async () => {
    await sleep(((round++ % OPEN_ROUNDS) / OPEN_ROUNDS) * KUBELET_POLL_MS);
    return measure();
  };
}

/** Counts from the moment at which the server has the pod until a watch shows it running. kubectl's start is left out. */
async function barePodMs(cluster: Cluster, namespace: string, image: string): Promise<number> {
  const name = `bare-${randomBytes(4).toString("hex")}`;
  const kubectl = (args: string[], input?: string) => cluster.kubectl(["--namespace", namespace, ...args], input);
  const watch = ["get", "pods", "--watch", "--output", 'jsonpath={.metadata.name} {.status.phase}{"\\n"}'];
  const watcher = spawn(cluster.kubectlPath, ["--kubeconfig", cluster.kubeconfig, "--namespace", namespace, ...watch]);
  try {
    const lines = createInterface({ input: watcher.stdout })[Symbol.asyncIterator]();
    // The anchor's line shows that the watch is open.
    await lines.next();
    const containers = [{ name: "main", image, imagePullPolicy: "IfNotPresent", command: ["sleep", "3600"] }];
    const spec = { containers, automountServiceAccountToken: false, terminationGracePeriodSeconds: 1 };
    const creating = kubectl(
      ["create", "--filename", "-"],
      JSON.stringify({ apiVersion: "v1", kind: "Pod", metadata: { name }, spec }),
    );
    let createdAtMs: number | undefined;
    for await (const line of lines) {
      if (line.startsWith(name)) createdAtMs ??= performance.now();
      if (line === `${name} Running`) break;
    }
    const durationMs = performance.now() - (createdAtMs ?? Number.NaN);
    await creating;
    await kubectl(["delete", "pod", name]);
    return durationMs;
  } finally {
    watcher.kill();
  }
}

export async function kubernetes(): Promise<void> {
  const [cluster, engine] = [findCluster(), findLab()];
  if (!cluster || !engine) process.exit(1);
  const namespace = `bench-${randomBytes(4).toString("hex")}`;
  const { debian: image, gateway: gateway_image } = engine.images;
  const params = { kubeconfig: cluster.kubeconfig, namespace, image, gateway_image };
  const openMs = async (more: object): Promise<number> => {
    const startedAtMs = performance.now();
    const session = await openSession(provider, { ...params, ...more });
    const durationMs = performance.now() - startedAtMs;
    // As for the bare pod, the node has finished with it before the next one starts.
    await cluster.kubectl(["--namespace", namespace, "delete", "pod", session.id]);
    await session.close();
    return durationMs;
  };

  await cluster.kubectl(["create", "namespace", namespace]);
  try {
    await using anchor = await openSession(provider, params);
    const echo = ["/bin/echo", "hello"];
    const execs = {
      paddock: () => timeMs(async () => assert.equal((await anchor.exec(echo)).stdout, "hello\n")),
      "kubectl exec": () =>
        timeMs(async () =>
          assert.equal(await cluster.kubectl(["--namespace", namespace, "exec", anchor.id, "--", ...echo]), "hello\n"),
        ),
    };
    report("One small exec", await inTurns(execs, 30), [{ ours: "paddock", theirs: "kubectl exec", speedUp: 10 }]);
    const opens = {
      paddock: spreadOverPoll(() => openMs({})),
      "paddock, with an allowlist": spreadOverPoll(() => openMs({ network_policy: ALLOWLIST })),
      "a bare pod": spreadOverPoll(() => barePodMs(cluster, namespace, image)),
    };
    report("Open", await inTurns(opens, OPEN_ROUNDS), [{ ours: "paddock", theirs: "a bare pod", speedUp: 1 / 1.2 }]);
  } finally {
    await cluster.kubectl(["delete", "namespace", namespace, "--wait=false"]);
  }
}
