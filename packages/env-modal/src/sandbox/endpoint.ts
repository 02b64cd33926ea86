import { type Endpoint, PaddockError } from "@paddock/core/provider";
import { networkKindOf, PORT_OPTIONS, TO_SWITCH } from "../network.js";
import type { ModalSpec } from "../options.js";
import type { Processes } from "./processes.js";

/** A tunnel is open to anyone who has its address, so only a port that the params name gets one. */
export async function endpointOf(processes: Processes, spec: ModalSpec, port: number): Promise<Endpoint> {
  const { sandbox } = processes;
  if (networkKindOf(spec) === "blocked") {
    throw new PaddockError("unsupported", `modal blocks no-network in both directions, endpoints too. ${TO_SWITCH}`);
  }
  const option = PORT_OPTIONS.find((name) => spec.params[name].includes(port));
  if (!option) {
    const { url, token } = await processes.call("open an endpoint", () => sandbox.createConnectToken({ port }));
    return { url, headers: { Authorization: `Bearer ${token}` } };
  }
  const tunnel = (await processes.call("open a tunnel", () => sandbox.tunnels()))[port];
  if (!tunnel) throw new PaddockError("provider_error", `Modal has opened no tunnel to the port ${port}`);
  return { url: option === "unencrypted_ports" ? `http://${tunnel.tcpSocket.join(":")}` : tunnel.url, headers: {} };
}
