import type { V1Affinity, V1Container, V1Pod, V1Volume } from "@kubernetes/client-node";
import { asUser, type CreateContext, LABELS, threadVariables } from "@paddock/core/provider";
import { entrypointOf, type Image } from "../images.js";
import { gatewayContainers, startsWithGateway } from "../network/containers.js";
import type { Spec } from "../options.js";
import { platformOf } from "../services/params.js";
import { literal } from "./literal.js";
import { requirementsOf } from "./resources.js";
import { variablesOf } from "./variables.js";
import WATCHER from "./watcher.sh";

export const MAIN = "main";
/** The watcher's exit codes. */
export const [LAPSED_EXIT_CODE, STOPPED_EXIT_CODE] = [113, 114];
/** Lets the host's timer fire first, so that the session ends with `session_expired` instead of `session_lost`. */
const LIFETIME_GRACE_SECONDS = 3;

export interface GroupParts {
  hostname: string;
  initContainers: V1Container[];
  volumes: V1Volume[];
  main: Pick<V1Container, "volumeMounts" | "workingDir" | "securityContext">;
}

/** What can differ between the tries of one open. */
export interface PodPlan {
  name: string;
  image: Image;
  /** Set if the pod starts with a gateway. */
  gatewayImage: string | undefined;
  runsEntrypoint: boolean;
  /** Overrides the image's USER. */
  runsAsRoot: boolean;
  /** The session's user in a container that runs as root. */
  user?: string | undefined;
  /** What the session's services add to the pod. */
  group?: GroupParts;
}

function commandOf({ image, runsEntrypoint, user }: PodPlan, watcher: string[]): Pick<V1Container, "command" | "args"> {
  if (!runsEntrypoint) return { command: watcher.map(literal) };
  if (!image.config) return { args: watcher.map(literal) };
  return { command: asUser([...entrypointOf(image.config), ...watcher], user).map(literal) };
}

function mainContainer(spec: Spec, context: CreateContext, plan: PodPlan): V1Container {
  const { params } = spec;
  const timeout = params.keep ? 0 : params.owner_timeout_seconds;
  const settings = `timeout=${timeout} lapsed_code=${LAPSED_EXIT_CODE} stopped_code=${STOPPED_EXIT_CODE}`;
  const watcher = ["/bin/sh", "-c", `${settings}\n${WATCHER}`];
  const env = {
    ...threadVariables(spec.phases.run.resources.cpu),
    ...params.env_variables,
  };
  // A raw socket sends packets past the gateway's rules.
  const keepsRawSockets = params.lock_network_policy === true && !startsWithGateway(spec);
  return {
    name: MAIN,
    image: plan.image.reference,
    imagePullPolicy: params.image_pull_policy,
    ...commandOf(plan, watcher),
    env: variablesOf(env),
    resources: requirementsOf(params, context.resources),
    ...plan.group?.main,
    securityContext: {
      ...plan.group?.main.securityContext,
      ...(!keepsRawSockets && { capabilities: { drop: ["NET_RAW"] } }),
      ...(plan.runsAsRoot && { runAsUser: 0, runAsGroup: 0 }),
    },
  };
}

function gpuAffinity(key: string, values: string[] | undefined): V1Affinity | undefined {
  const nodeSelectorTerms = [{ matchExpressions: [{ key, operator: "In", values }] }];
  return values && { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } };
}

export function podManifest(spec: Spec, context: CreateContext, plan: PodPlan): V1Pod {
  const { params } = spec;
  const secondsLeft = Math.ceil((Number(context.labels[LABELS.expiresAt]) - Date.now()) / 1000);
  const architecture = platformOf(params)?.split("/")[1];
  return {
    metadata: {
      name: plan.name,
      labels: { ...params.labels, ...context.labels },
      annotations: {
        // Autoscalers would otherwise evict a working pod to empty its node.
        "cluster-autoscaler.kubernetes.io/safe-to-evict": "false",
        "karpenter.sh/do-not-disrupt": "true",
        ...params.annotations,
      },
    },
    spec: {
      containers: [mainContainer(spec, context, plan)],
      initContainers: [...gatewayContainers(spec, plan), ...(plan.group?.initContainers ?? [])],
      volumes: plan.group?.volumes,
      hostname: plan.group?.hostname,
      restartPolicy: "Never",
      activeDeadlineSeconds: Math.min(Math.max(secondsLeft, 0) + LIFETIME_GRACE_SECONDS, 2 ** 30),
      terminationGracePeriodSeconds: 1,
      automountServiceAccountToken: false,
      enableServiceLinks: false,
      // Docker's default filter. Kubernetes has none unless it is asked.
      securityContext: { seccompProfile: { type: "RuntimeDefault" } },
      // With the default of 5, every outside name is first tried in the cluster's own domains.
      dnsConfig: { options: [{ name: "ndots", value: "1" }] },
      runtimeClassName: params.runtime_class_name,
      priorityClassName: params.priority_class_name,
      nodeSelector: {
        "kubernetes.io/os": "linux",
        ...(architecture && { "kubernetes.io/arch": architecture }),
        ...params.node_selector,
      },
      affinity: gpuAffinity(params.gpu_type_label, context.resources.gpu_type),
      tolerations: params.tolerations.map(({ toleration_seconds, ...rest }) => ({
        ...rest,
        tolerationSeconds: toleration_seconds,
      })),
      imagePullSecrets: params.image_pull_secrets.map((name) => ({ name })),
    },
  };
}
