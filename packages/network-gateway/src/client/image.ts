const BASE = "node:22-bookworm-slim";
/** Tells this image from the ones of earlier releases, which have no `ip`. */
const TOOLS_LABEL = "paddock.gateway-tools=nft,ip";

/** How to build an image for the gateway. The base has nsenter, and is enough for a carrier. */
export const GATEWAY_IMAGE = {
  base: BASE,
  repository: "paddock-gateway",
  toolsLabel: TOOLS_LABEL,
  dockerfile: `FROM ${BASE}
RUN apt-get update && apt-get install --yes --no-install-recommends nftables iproute2 && rm -rf /var/lib/apt/lists/*
LABEL ${TOOLS_LABEL}
`,
};
