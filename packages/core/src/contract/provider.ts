import type { z } from "zod";
import type { SharedParams, SharedParamsInput } from "../spec/shared-params.js";
import type { CreateContext, SandboxDriver } from "./driver.js";
import type { Capabilities, NetworkPolicy, Phase, PhaseSettings } from "./environment.js";

/** The version of the plugin manifest and of this contract. */
export const API_VERSION = 1;

export type OptionsShape = Record<string, z.ZodType>;

/** A top-level alias for a shared field, such as `cpus` for `resources.cpu`. */
export interface Shorthand<Schema extends z.ZodType = z.ZodType> {
  /** The dotted path of the shared field, such as `resources.cpu`. */
  field: string;
  /** Parses the flat value into that field's. */
  schema: Schema;
}

export type Shorthands = Record<string, Shorthand>;

export type ProviderParams<Options extends OptionsShape = OptionsShape> = SharedParams & z.output<z.ZodObject<Options>>;

/** Merged and validated params, and what they mean for each phase. */
export interface SandboxSpec<Options extends OptionsShape = OptionsShape> {
  params: ProviderParams<Options>;
  phases: Record<Phase, PhaseSettings>;
}

/** Something that Paddock made and that outlives a call. */
export interface ProviderResource {
  /** Such as `container`, `network`, `folder` or `image`. `gc` removes an `image` only when asked to. */
  kind: string;
  id: string;
  name: string;
  /** Those of `CreateContext.labels` or `ownerLabels()`. What has no owner is shared, like a built image. */
  labels: Record<string, string>;
}

export interface Inventory<Options extends OptionsShape = OptionsShape> {
  /** Everything of Paddock's and nothing else, in an order in which it can be removed. */
  list(params: ProviderParams<Options>): Promise<ProviderResource[]>;
  /** Resolves to false for a shared resource that is in use, and to true once the resource is gone. */
  remove(resource: ProviderResource, params: ProviderParams<Options>): Promise<boolean>;
}

export interface Diagnosis {
  /** What was looked at, such as `engine` or `memory limits`. */
  subject: string;
  /** `missing`: one feature does not work. `failed`: no session can open. */
  status: "ok" | "missing" | "failed";
  detail: string;
  /** How to get it. */
  remedy?: string;
}

/** A way in which a provider applies a policy wider than it was asked for. */
export interface NetworkGap {
  /** Completes "Under this policy, …". */
  description: string;
  appliesTo(policy: NetworkPolicy): boolean;
}

export interface ProviderDefinition<Options extends OptionsShape, Short extends Shorthands> {
  id: string;
  description: string;
  /**
   * The provider's own params. Give each a `.describe()`, and a secret `.meta({ secret: true })`. With
   * `.meta({ allowsUnsetVariable: true })`, the value `${VAR}` leaves the option unset if the host has no such variable.
   */
  options: Options;
  shorthands?: Short;
  /** Keys that other tools accept and this provider cannot honour, each with advice on what to use instead. */
  refusedOptions?: Record<string, string>;
  /** The value that another tool prints by default for a refused key. It asks for nothing, so it is accepted. */
  ignoredDefaults?: Record<string, string | number>;
  /** Values that `check` refuses. If one comes from a task instead of the user, it is dropped with this reason. */
  droppableHints?: readonly { field: string; value: string; reason: string }[];
  /** Options that select the sandbox's source, as `setup.image` does, each with the task's hints that it excludes. */
  sources?: Record<string, { excludes?: readonly string[] }>;
  /** Whatever is left out is not supported. */
  capabilities: Partial<Capabilities>;
  /** True if a sandbox that passes `storage_mb` is ended a little later, where others would fail the write. */
  endsAtStorageLimit?: boolean;
  /** True if all the services of a group are in the network namespace of `main`, as with `network_of`. */
  servicesShareNetwork?: boolean;
  /** By name. A policy that has one is refused unless `accept_network_gaps` holds that name. */
  networkGaps?: Record<string, NetworkGap>;
  /** Throws `invalid_spec` or `unsupported` for what the schema and the capabilities cannot express. Contacts nothing. */
  check?(spec: SandboxSpec<Options>): void;
  /** Creates the sandbox under the setup phase's network policy. */
  create(spec: SandboxSpec<Options>, context: CreateContext): Promise<SandboxDriver>;
  /**
   * Pulls or builds what `create` would, and creates no sandbox. A run calls it for upcoming tasks. `create` must work
   * whether or not it was called.
   */
  prepareImages?(spec: SandboxSpec<Options>, context: Pick<CreateContext, "signal" | "reportProgress">): Promise<void>;
  /**
   * True if such a sandbox holds nothing that another could need, such as a name, a port, a folder or part of a quota.
   * A run then opens the next sandbox while this one closes.
   */
  mayOverlap?(spec: SandboxSpec<Options>): boolean;
  inventory?: Inventory<Options>;
  /** For `paddock doctor`. It returns problems instead of throwing them. */
  diagnose?(params: ProviderParams<Options>): Promise<Diagnosis[]>;
}

export interface Provider<Options extends OptionsShape = OptionsShape, Short extends Shorthands = Shorthands>
  extends ProviderDefinition<Options, Short> {
  apiVersion: typeof API_VERSION;
  capabilities: Capabilities;
}

/** The params that a caller may write for a provider. */
export type ParamsInput<P> =
  P extends Provider<infer Options, infer Short>
    ? SharedParamsInput &
        Partial<z.input<z.ZodObject<Options>>> & { [Key in keyof Short]?: z.input<Short[Key]["schema"]> }
    : SharedParamsInput & Record<string, unknown>;

const NO_CAPABILITIES: Capabilities = {
  isolated: false,
  images: false,
  dockerfiles: false,
  snapshots: false,
  services: false,
  users: false,
  networkModes: ["public"],
  allowlistEntries: [],
  networkSwitching: false,
  networkEvents: false,
  resources: [],
  resizableResources: [],
  endpoints: false,
  reverseEndpoints: false,
  pty: false,
  usage: false,
  keep: false,
  endsWithOwner: false,
};

export function defineProvider<Options extends OptionsShape, Short extends Shorthands = Record<never, Shorthand>>(
  definition: ProviderDefinition<Options, Short>,
): Provider<Options, Short> {
  return { ...definition, apiVersion: API_VERSION, capabilities: { ...NO_CAPABILITIES, ...definition.capabilities } };
}
