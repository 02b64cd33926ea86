import type { CreateContext } from "@paddock/core/provider";
import type { GatewayClient } from "./gateway-client.js";

/** The event for attempts that were blocked after the gateway's records were full. */
const UNLISTED = { host: "(unlisted)", port: null, protocol: "other" } as const;

/** Passes on what the gateway has blocked since the last such call, oldest first. */
export async function reportBlockedTraffic(
  gateway: GatewayClient,
  context: Pick<CreateContext, "id" | "reportBlocked">,
): Promise<void> {
  const { traffic, unlistedCount } = await gateway.call("collect", { sandbox: context.id });
  const now = Date.now();
  for (const { host, port, protocol, count, ageMs } of traffic.sort((a, b) => b.ageMs - a.ageMs)) {
    context.reportBlocked({ host, port, protocol }, count, new Date(now - ageMs));
  }
  if (unlistedCount > 0) context.reportBlocked(UNLISTED, unlistedCount);
}
