import { type EnvironmentSession, type NetworkPolicyInput, openSession } from "@paddock/core";
import { openEnvironment } from "@paddock/runner";
import { loadInstalledProvider } from "../../input/environment-options.js";
import type { Call } from "../call.js";
import type { ResultOf } from "../protocol/methods.js";
import type { Handlers } from "./handlers.js";

function holdSession(call: Call, session: EnvironmentSession): ResultOf<"session.open"> {
  call.hold({ session }, () => session.close());
  const { id, workdir, rootDir, capabilities, droppedHints, kept } = session;
  const services = session.services.map((name) => ({ name, workdir: session.service(name).workdir }));
  return { id, workdir, rootDir, capabilities, droppedHints, kept, services };
}

export const sessionHandlers: Handlers<"session" | "service" | "snapshot"> = {
  async "session.open"({ env, params, ...options }, { call, notify }) {
    const provider = await loadInstalledProvider(env);
    return holdSession(
      call,
      await openSession(provider, params, { ...options, signal: call.signal, onProgress: notify }),
    );
  },
  async "session.openEnvironment"({ dir, env, laterNetworkPolicies, ...options }, { call, notify }) {
    const { session, ...rest } = await openEnvironment(dir, {
      ...options,
      env: await loadInstalledProvider(env),
      laterNetworkPolicies: laterNetworkPolicies as NetworkPolicyInput[] | undefined,
      signal: call.signal,
      onProgress: notify,
    });
    return { ...rest, session: holdSession(call, session) };
  },
  "session.enterPhase": ({ id, phase, network, env }, { calls }) =>
    calls.made(id, "session").enterPhase(phase, { network: network as NetworkPolicyInput | undefined, env }),
  "session.setNetworkPolicy": ({ id, policy }, { calls }) =>
    calls.made(id, "session").setNetworkPolicy(policy as NetworkPolicyInput),
  "session.networkEvents": ({ id }, { calls }) => calls.made(id, "session").networkEvents(),
  "session.usage": ({ id }, { calls }) => calls.made(id, "session").usage(),
  "session.processes": ({ id }, { calls }) => calls.made(id, "session").processes(),
  "session.killProcesses": ({ id, ...filter }, { calls }) => calls.made(id, "session").killProcesses(filter),
  async "session.reverseEndpoint"({ id, port }, { call, calls }) {
    const parent = calls.get(id);
    const endpoint = await calls.made(id, "session").reverseEndpoint(port);
    call.hold({}, () => endpoint.close(), parent);
    return { url: endpoint.url };
  },
  async "session.snapshot"({ id, ...options }, { call, calls }) {
    const snapshot = await calls.made(id, "session").snapshot(options);
    // Nobody would learn the id of a kept snapshot whose request was cancelled.
    const wasCancelled = call.signal.aborted;
    call.hold({ snapshot }, () => (wasCancelled ? snapshot.remove() : snapshot[Symbol.asyncDispose]()));
    return { id: snapshot.id };
  },
  "session.close": ({ id }, { calls }) => calls.made(id, "session").close(),
  "snapshot.remove": ({ id }, { calls }) => calls.made(id, "snapshot").remove(),

  async "service.log"({ id, service, ...options }, { call, calls }) {
    const { bytes, truncated } = await calls.made(id, "session").service(service).log(options);
    return { data: call.send("data", bytes), truncated };
  },
  "service.stop": ({ id, service }, { calls }) => calls.made(id, "session").service(service).stop(),
};
