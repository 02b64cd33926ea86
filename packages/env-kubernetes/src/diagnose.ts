import type { V1SelfSubjectAccessReview, VersionInfo } from "@kubernetes/client-node";
import { type Diagnosis, isPaddockError, messageOf } from "@paddock/core/provider";
import { type Cluster, connectCluster } from "./api/cluster.js";
import { gatewayImageOf } from "./images.js";
import type { Params } from "./options.js";

const PATIENCE_MS = 5000;
/** The first with sidecar containers and exec over WebSockets, and the first that resizes pods. */
const [OLDEST_MINOR, RESIZING_MINOR] = [30, 33];

/** The rules of role.yaml. `feature` is what is lost without a right that a session can do without. */
export const RIGHTS: readonly { verbs: string[]; resource: string; feature?: string }[] = [
  { verbs: ["create", "get", "list", "watch", "delete"], resource: "pods" },
  { verbs: ["get", "create"], resource: "pods/exec" },
  { verbs: ["get"], resource: "pods/log", feature: "the output of an ENTRYPOINT that fails" },
  { verbs: ["patch"], resource: "pods/resize", feature: "limits that change between phases" },
  { verbs: ["patch"], resource: "pods/ephemeralcontainers", feature: "endpoints and built-in agents under public" },
];

async function isAllowed({ api, namespace }: Cluster, verb: string, path: string): Promise<boolean> {
  const [resource, subresource] = path.split("/");
  const { status } = await api.request<V1SelfSubjectAccessReview>({
    action: "check a right",
    method: "POST",
    path: "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews",
    body: { spec: { resourceAttributes: { namespace, verb, resource, subresource } } },
    retryLimitMs: PATIENCE_MS,
  });
  return status?.allowed === true;
}

async function examineRights(cluster: Cluster): Promise<Diagnosis[]> {
  const findings: Diagnosis[] = [];
  for (const { verbs, resource, feature } of RIGHTS) {
    const answers = await Promise.all(verbs.map((verb) => isAllowed(cluster, verb, resource)));
    const missing = verbs.filter((_, index) => !answers[index]).join(", ");
    if (!missing) continue;
    findings.push({
      subject: "rights",
      status: feature ? "missing" : "failed",
      detail: `You may not ${missing} ${resource} in ${cluster.namespace}${feature ? `, which is for ${feature}` : ""}`,
      remedy: "Apply role.yaml of @paddock/env-kubernetes in that namespace, and bind it to your user",
    });
  }
  return findings.length > 0 ? findings : [{ subject: "rights", status: "ok", detail: "All of role.yaml" }];
}

async function examineServer({ api, namespace, origin }: Cluster): Promise<Diagnosis> {
  const request = { action: "tell its version", path: "/version", retryLimitMs: PATIENCE_MS };
  const { gitVersion, minor } = await api.request<VersionInfo>(request);
  const detail = `Kubernetes ${gitVersion} at ${api.server} (from ${origin}), namespace ${namespace}`;
  const minorVersion = Number.parseInt(minor, 10);
  if (minorVersion >= RESIZING_MINOR) return { subject: "cluster", status: "ok", detail };
  return minorVersion >= OLDEST_MINOR
    ? { subject: "cluster", status: "missing", detail, remedy: `To change limits by phase, use 1.${RESIZING_MINOR}` }
    : { subject: "cluster", status: "failed", detail, remedy: `Use Kubernetes 1.${OLDEST_MINOR} or later` };
}

function examineImages(params: Params): Diagnosis[] {
  const { registry } = params;
  const gateway = gatewayImageOf(params) ?? (registry && `Built and pushed to ${registry}`);
  const finding = (subject: string, detail: string | undefined, lack: string, remedy: string): Diagnosis =>
    detail ? { subject, status: "ok", detail } : { subject, status: "missing", detail: lack, remedy };
  return [
    finding("Dockerfiles", registry && `Pushed to ${registry}`, "A cluster builds no images", "Set registry"),
    finding("network policies", gateway, "The gateway has no image", "Set gateway_image or registry"),
  ];
}

export async function diagnose(params: Params): Promise<Diagnosis[]> {
  try {
    const cluster = await connectCluster(params);
    return [await examineServer(cluster), ...(await examineRights(cluster)), ...examineImages(params)];
  } catch (error) {
    const subject = isPaddockError(error, "auth") ? "credentials" : "cluster";
    return [{ subject, status: "failed", detail: messageOf(error), remedy: 'Check that "kubectl get pods" works' }];
  }
}
