export { checkNetwork } from "./check.js";
export { diagnoseNetwork } from "./diagnose.js";
export { networkCapabilities, networkOptions, refusedNetworkOptions } from "./options.js";
export { type PreparedNetwork, prepareNetwork } from "./prepare.js";
