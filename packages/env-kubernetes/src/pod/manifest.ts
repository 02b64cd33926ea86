import type { V1Affinity, V1Container, V1Pod } from "@kubernetes/client-node";
import { asUser, type CreateContext, LABELS, threadVariables } from "@paddock/core/provider";
import type { Image } from "../images.js";
import { gatewayContainers, plansRules } from "../network/containers.js";
import type { Spec } from "../options.js";
import { literal } from "./literal.js";
import { requirementsOf } from "./resources.js";
import WATCHER from "./watcher.sh";

export const MAIN = "main";
/** The watcher's exit codes. */
export const [LAPSED_EXIT_CODE, STOPPED_EXIT_CODE] = [113, 114];
/** Lets the host's timer fire first, so that the session ends with `session_expired` instead of `session_lost`. */
const LIFETIME_GRACE_SECONDS = 3;
/** The kubelet sets these in every container, whatever `enableServiceLinks` says. */
export const SERVICE_VARIABLES = [
  ...["SERVICE_HOST", "SERVICE_PORT", "SERVICE_PORT_HTTPS", "PORT"],
  ...["PORT_443_TCP", "PORT_443_TCP_PROTO", "PORT_443_TCP_PORT", "PORT_443_TCP_ADDR"],
].map((name) => `KUBERNETES_${name}`);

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
}

function commandOf({ image, runsEntrypoint, user }: PodPlan, watcher: string[]): Pick<V1Container, "command" | "args"> {
  if (!runsEntrypoint) return { command: watcher.map(literal) };
  if (!image.entrypoint) return { args: watcher.map(literal) };
  return { command: asUser([...image.entrypoint, ...watcher], user).map(literal) };
}

function mainContainer(spec: Spec, context: CreateContext, plan: PodPlan): V1Container {
  const { params } = spec;
  const timeout = params.keep ? 0 : params.owner_timeout_seconds;
  const settings = `timeout=${timeout} lapsed_code=${LAPSED_EXIT_CODE} stopped_code=${STOPPED_EXIT_CODE}`;
  const watcher = ["/bin/sh", "-c", `${settings}\n${WATCHER}`];
  const env = {
    ...Object.fromEntries(SERVICE_VARIABLES.map((name) => [name, ""])),
    ...threadVariables(spec.phases.run.resources.cpu),
    ...params.env_variables,
  };
  // A raw socket sends packets past the gateway's rules.
  const keepsRawSockets = params.lock_network_policy === true && !plansRules(spec);
  return {
    name: MAIN,
    image: plan.image.reference,
    imagePullPolicy: params.image_pull_policy,
    ...commandOf(plan, watcher),
    env: Object.entries(env).map(([name, value]) => ({ name, value: literal(value) })),
    resources: requirementsOf(params, context.resources),
    securityContext: {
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
  const architecture = params.platform?.split("/")[1];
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
      initContainers: gatewayContainers(spec, plan),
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
