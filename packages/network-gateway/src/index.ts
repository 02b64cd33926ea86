export { Endpoints } from "./client/endpoints.js";
export { GatewayClient } from "./client/gateway-client.js";
export { GATEWAY_IMAGE } from "./client/image.js";
export { type GatewayProgram, loadProgram, REQUIREMENTS } from "./client/load-program.js";
export { groupNameFilesOf, type NameFiles, nameFilesOf } from "./client/name-files.js";
export { reportBlockedTraffic } from "./client/report-blocked.js";
export { listenInSandbox } from "./client/reverse-endpoint.js";
export {
  type Applied,
  type BlockedReport,
  type Connection,
  type GatewayCalls,
  type GatewayRole,
  HOST_NAME,
  type Surroundings,
} from "./protocol.js";
