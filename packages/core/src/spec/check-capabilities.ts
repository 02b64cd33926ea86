import { isDeepStrictEqual } from "node:util";
import { type NetworkPolicy, PHASES, type Phase, type ResourceField } from "../contract/environment.js";
import type { Provider, SandboxSpec } from "../contract/provider.js";
import { PaddockError } from "../errors.js";
import { checkVariables } from "../shell/command-limits.js";
import { refuseFreshVerifier } from "./fresh-verifier.js";
import { allowlistEntryKind } from "./network-policy.js";

const POLICY_FIELD = { setup: "network_policy", run: "run_network_policy", verify: "verifier_network_policy" } as const;
const RESOURCES_FIELD = { setup: "resources", run: "run_resources", verify: "evaluation_resources" } as const;
const OTHER_PROVIDER = "or choose a provider that can";

/** Why the provider cannot enforce the policy, if it cannot. */
export function policyRefusal(
  provider: Provider,
  policy: NetworkPolicy,
  acceptedGaps: readonly string[],
): string | undefined {
  const { networkModes, allowlistEntries } = provider.capabilities;
  if (!networkModes.includes(policy.network_mode)) {
    return `cannot enforce "${policy.network_mode}". Use "${networkModes.join('" or "')}", ${OTHER_PROVIDER}`;
  }
  const entry = policy.allowed_hosts.find((host) => !allowlistEntries.includes(allowlistEntryKind(host)));
  if (entry !== undefined) {
    return `cannot enforce the entry "${entry}". Use entries of the kinds ${allowlistEntries.join(", ")}, ${OTHER_PROVIDER}`;
  }
  const gaps = Object.entries(provider.networkGaps ?? {}).filter(
    ([name, gap]) => !acceptedGaps.includes(name) && gap.appliesTo(policy),
  );
  if (gaps.length === 0) return undefined;
  const way = `Add ${JSON.stringify(gaps.map(([name]) => name))} to accept_network_gaps, ${OTHER_PROVIDER}`;
  return `cannot enforce this exactly: ${gaps.map(([, gap]) => gap.description).join("; ")}. ${way}`;
}

/** Refuses, before anything exists, whatever any phase needs and the provider lacks. */
export function checkCapabilities(
  provider: Provider,
  { params, phases }: SandboxSpec,
  provenance: Record<string, string>,
): void {
  const { capabilities } = provider;
  const from = (field: string): string => (provenance[field] ? `${field} (from ${provenance[field]})` : field);
  const refuse = (field: string, reason: string): never => {
    throw new PaddockError("unsupported", `${from(field)}: ${provider.id} ${reason}`);
  };
  const cannot = (field: string, action: string): never =>
    refuse(field, `cannot ${action}. Remove it, ${OTHER_PROVIDER}`);

  refuseFreshVerifier(params.evaluation_environment_mode, provenance);
  const { setup } = params;
  if (setup.image && !capabilities.images) cannot("setup.image", "start from an image");
  if (setup.image_startup !== "none" && !capabilities.images) cannot("setup.image_startup", "start from an image");
  if (setup.dockerfile && !capabilities.dockerfiles) cannot("setup.dockerfile", "build a Dockerfile");
  if (setup.snapshot && !capabilities.snapshots) cannot("setup.snapshot", "start from a snapshot");
  if (setup.build_context && !setup.dockerfile) {
    throw new PaddockError("invalid_spec", `${from("setup.build_context")}: needs setup.dockerfile`);
  }
  if (setup.os === "windows") refuse("setup.os", "cannot run Windows. Sessions need a POSIX shell");
  if (params.keep && !capabilities.keep) cannot("keep", "keep a sandbox");

  const checkNetwork = (phase: Phase): void => {
    const refusal = policyRefusal(provider, phases[phase].network, params.accept_network_gaps);
    if (refusal) refuse(POLICY_FIELD[phase], refusal);
    if (!capabilities.networkSwitching && !isDeepStrictEqual(phases[phase].network, phases.setup.network)) {
      refuse(POLICY_FIELD[phase], `cannot switch policies. Set network_policy alone, ${OTHER_PROVIDER}`);
    }
  };
  const checkResources = (phase: Phase): void => {
    const group = RESOURCES_FIELD[phase];
    const { gpu, gpu_type, ignore_gpu_type } = params[group];
    if (gpu_type?.length && (gpu === 0 || ignore_gpu_type)) {
      const other = gpu === 0 ? "gpu: 0" : "ignore_gpu_type";
      throw new PaddockError("invalid_spec", `${from(`${group}.gpu_type`)}: contradicts ${other}. Keep one`);
    }
    for (const field of Object.keys(phases[phase].resources) as ResourceField[]) {
      if (capabilities.resources.includes(field)) continue;
      if (field !== "gpu_type") cannot(`${group}.${field}`, "enforce this");
      refuse(`${group}.gpu_type`, `cannot choose a GPU model. Set ${group}.ignore_gpu_type, ${OTHER_PROVIDER}`);
    }
  };
  for (const phase of PHASES) {
    checkNetwork(phase);
    checkResources(phase);
    checkVariables(phases[phase].env);
  }
  for (const field of capabilities.resources) {
    const changes = !isDeepStrictEqual(phases.run.resources[field], phases.verify.resources[field]);
    if (changes && !capabilities.resizableResources.includes(field)) {
      const way = `Give run_resources and evaluation_resources the same ${field}, or use a fresh verifier`;
      refuse(`evaluation_resources.${field}`, `cannot change it on a live sandbox. ${way}`);
    }
  }
}
