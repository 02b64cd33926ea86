import type { Provider } from "../contract/provider.js";
import { messageOf, PaddockError } from "../errors.js";
import { isRecord } from "../spec/settings.js";
import { type Discovery, type DiscoveryOptions, discoverProviders } from "./discover-providers.js";
import { importFromProject, isModulePath } from "./import-from-project.js";
import { apiVersionFault } from "./manifest.js";

const OWN_IDS = ["host_process", "docker", "kubernetes", "daytona", "modal", "opensandbox"];

function unusable(message: string, cause?: unknown): PaddockError {
  return new PaddockError("provider_unavailable", message, { cause, retryable: false });
}

async function importProvider(specifier: string, name: string, options: DiscoveryOptions): Promise<Provider> {
  const module = await importFromProject(specifier, options).catch((error: unknown) => {
    throw unusable(`${name} failed to load: ${messageOf(error)}`, error);
  });
  const provider = module.default;
  if (!isRecord(provider) || typeof provider.create !== "function") {
    throw unusable(`${name} cannot be used: its default export must be the result of defineProvider`);
  }
  const fault = apiVersionFault(provider.apiVersion);
  if (fault) throw unusable(`${name} cannot be used: ${fault}`);
  return provider as unknown as Provider;
}

function notFound(id: string, { providers }: Discovery): PaddockError {
  const installed = [...new Set(providers.map((provider) => provider.id))].join(", ") || "none";
  const way = OWN_IDS.includes(id) ? `. Add it with: npm install @paddock/env-${id.replace("_", "-")}` : "";
  return new PaddockError(
    "provider_not_found",
    `No provider has the id ${JSON.stringify(id)}. Installed: ${installed}${way}`,
  );
}

/** Imports one provider, named by its id, its package or the path of its module. */
export async function loadProvider(name: string, options: DiscoveryOptions = {}): Promise<Provider> {
  if (isModulePath(name)) return importProvider(name, name, options);
  const discovery = discoverProviders(options);
  const [found, ...others] = discovery.providers.filter(({ id, packageName }) => id === name || packageName === name);
  if (!found || others.length > 0) {
    const problem = discovery.problems.findLast(({ ids, packageName }) => ids.includes(name) || packageName === name);
    throw problem ? unusable(problem.message) : notFound(name, discovery);
  }
  const provider = await importProvider(found.modulePath, found.packageName, options);
  if (provider.id === found.id) return provider;
  throw unusable(
    `${found.packageName} cannot be used: its manifest says "${found.id}" and its module "${provider.id}"`,
  );
}
