export {
  type Discovery,
  type DiscoveryOptions,
  discoverProviders,
  type PluginProblem,
} from "./plugins/discover-providers.js";
export type { DiscoveredProvider } from "./plugins/manifest.js";
