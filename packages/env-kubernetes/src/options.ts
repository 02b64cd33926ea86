import { type ProviderParams, type SandboxSpec, z } from "@paddock/core/provider";

const LABEL_WORD = "[A-Za-z0-9](?:[A-Za-z0-9._-]{0,61}[A-Za-z0-9])?";
const LABEL_RULE = "takes up to 63 letters, digits, -, _ and ., with a letter or a digit at both ends";

const keySchema = z.string().regex(new RegExp(`^(?:[a-z0-9.-]{1,253}/)?${LABEL_WORD}$`), `a key ${LABEL_RULE}`);
const ownKeySchema = keySchema.refine((key) => !key.startsWith("paddock."), "paddock.* is reserved");
const valueSchema = z.string().regex(new RegExp(`^(?:${LABEL_WORD})?$`), `a value ${LABEL_RULE}`);
const nameSchema = z
  .string()
  .regex(/^[a-z0-9](?:[a-z0-9.-]{0,251}[a-z0-9])?$/, "expected lower-case letters, digits, - and .");

const tolerationSchema = z.strictObject({
  key: keySchema.optional(),
  operator: z.enum(["Equal", "Exists"]).optional(),
  value: valueSchema.optional(),
  effect: z.enum(["NoSchedule", "PreferNoSchedule", "NoExecute"]).optional(),
  toleration_seconds: z.int().nonnegative().optional(),
});

export const options = {
  kubeconfig: z
    .string()
    .min(1)
    .optional()
    .describe("The path of a kubeconfig. By default KUBECONFIG, then ~/.kube/config, then the pod's service account."),
  context: z.string().min(1).optional().describe("The kubeconfig's context; by default its current one."),
  namespace: nameSchema.optional().describe("Where the pods run; by default the context's namespace."),
  runtime_class_name: nameSchema.optional().describe("The RuntimeClass of the pods, such as gvisor or kata."),
  priority_class_name: nameSchema.optional().describe("The PriorityClass of the pods."),
  node_selector: z.record(keySchema, valueSchema).default({}).describe("Labels that a pod's node must have."),
  tolerations: z.array(tolerationSchema).default([]).describe("Taints that a pod's node may have."),
  labels: z.record(ownKeySchema, valueSchema).default({}).describe("More labels for the pods."),
  annotations: z.record(keySchema, z.string()).default({}).describe("Annotations for the pods."),
  image_pull_secrets: z.array(nameSchema).default([]).describe("The names of Secrets with registry logins."),
  image_pull_policy: z
    .enum(["IfNotPresent", "Always", "Never"])
    .default("IfNotPresent")
    .describe("When a node pulls an image."),
  registry: z
    .string()
    .regex(
      /^(?:localhost|[a-z0-9-]+(?:\.[a-z0-9-]+)+|[a-z0-9-]+(?=:))(?::\d+)?(?:\/[a-z0-9][a-z0-9._-]*)+$/,
      'expected a registry and a repository with no tag, such as "registry.example.com/team/paddock"',
    )
    .optional()
    .describe("The repository to which images are pushed after your Docker engine has built them."),
  platform: z
    .string()
    .regex(/^linux\/\w+$/, 'expected a platform, such as "linux/amd64"')
    .optional()
    .describe("The platform to build for and to run on. By default, builds are for the Docker engine's own."),
  gateway_image: z
    .string()
    .trim()
    .min(1)
    .optional()
    .describe("An image with node and nft for the network gateway; by default PADDOCK_GATEWAY_IMAGE."),
  gateway_at_start: z
    .boolean()
    .default(false)
    .describe(
      "Starts every pod with the gateway. Otherwise a pod that is public in all phases gets it when it is needed.",
    ),
  cpu_request_ratio: z
    .number()
    .positive()
    .max(1)
    .default(1)
    .describe("The share of its CPU limit that a pod reserves. Below 1, more pods fit on a node."),
  gpu_resource: keySchema.default("nvidia.com/gpu").describe("The resource that counts a node's GPUs."),
  gpu_type_label: keySchema
    .default("nvidia.com/gpu.product")
    .describe("The node label whose value must be one of resources.gpu_type."),
  owner_timeout_seconds: z
    .int()
    .min(10)
    .default(45)
    .describe("A pod stops after this long without a heartbeat from the process that opened it."),
};

export const shorthands = { image: { field: "setup.image", schema: z.string() } };

export type Params = ProviderParams<typeof options>;
export type Spec = SandboxSpec<typeof options>;
