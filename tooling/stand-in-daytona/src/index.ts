export type { Account, Behaviour } from "./account.js";
export type { Daemon, Toolbox } from "./daemon.js";
export { type Answer, type DaytonaStandIn, startDaytonaStandIn } from "./server.js";
