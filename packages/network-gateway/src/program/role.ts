import { randomInt } from "node:crypto";
import type { GatewayRole } from "../protocol.js";

/** The first argument of both the supervisor and the filter. */
export const ROLE = process.argv[2] as GatewayRole;

/**
 * Not `nobody`, because the gateway shares the host's pid namespace and could signal host processes of the same user.
 */
export const FILTER_USER_ID = 61_847;

/**
 * A sidecar's rules tell the filter's sockets from the sandbox's by their group. Root in the sandbox can take any id,
 * but the kernel shows only the user of another container's socket, so the group is a secret.
 */
export const FILTER_GROUP_ID = ROLE === "sidecar" ? randomInt(2 ** 16, 2 ** 31) : FILTER_USER_ID;
