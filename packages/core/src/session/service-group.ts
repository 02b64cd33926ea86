import type { SandboxDriver } from "../contract/driver.js";
import type { Service } from "../contract/session.js";
import { addDetails, isPaddockError, PaddockError } from "../errors.js";
import { redactError } from "../spec/secrets.js";
import { MAIN_SERVICE, serviceNames } from "../spec/service-params.js";
import { driverMethod } from "./driver-method.js";
import { askProvider, type Call, type CallRoutes } from "./sandbox-calls.js";
import { type ServiceParts, SessionService } from "./service.js";
import { ServiceShells, serviceStopped } from "./service-shells.js";
import type { SessionParts } from "./session.js";
import { traceSessionCall } from "./trace-call.js";

/** Routes a session's calls to its containers. A session without services has only `main`. */
export class ServiceGroup {
  readonly names: readonly string[];
  readonly mainRoutes: CallRoutes;
  private readonly services = new Map<string, Service>();
  private isMainStopped = false;

  constructor(private readonly parts: SessionParts) {
    const { services = {} } = parts.spec.params.setup;
    this.names = Object.freeze(Object.keys(services).length > 0 ? serviceNames(services) : []);
    this.mainRoutes = this.routesOf(parts.id, parts.host.driver, (work) =>
      this.isMainStopped ? Promise.reject(serviceStopped(MAIN_SERVICE)) : work(parts.host),
    );
  }

  get(name: string): Service {
    if (!this.names.includes(name)) {
      const hint = this.names.length > 0 ? `It has ${this.names.join(", ")}` : "Name services in setup.services";
      throw new PaddockError("invalid_spec", `The session has no service ${JSON.stringify(name)}. ${hint}`, { hint });
    }
    const service = this.services.get(name) ?? new SessionService(this.partsOf(name));
    this.services.set(name, service);
    return service;
  }

  private partsOf(name: string): ServiceParts {
    const { id, host } = this.parts;
    const driver = driverMethod(host.driver, "service")(name);
    const common = { name, driver, signal: host.lifecycle.signal };
    if (name === MAIN_SERVICE) return { ...common, routes: this.mainRoutes, endCalls: () => this.endMainCalls() };
    const shells = new ServiceShells(name, driver, host.options);
    const routes = this.routesOf(`${id} ${name}`, driver, (work) => shells.run(work));
    return { ...common, routes, endCalls: async () => shells.end() };
  }

  /**
   * A command that was still running when its container stopped would report the whole session as lost. If the kill
   * fails, the stop still ends every process, and such a loss has the same cause as that failure.
   */
  private async endMainCalls(): Promise<void> {
    const { host } = this.parts;
    if (this.isMainStopped) return;
    this.isMainStopped = true;
    await host.control.kill(host.tagsOf(undefined)).catch((error: unknown) => {
      if (isPaddockError(error) && error.fromInside) host.lifecycle.isDamagedFromInside = true;
    });
  }

  private routesOf(label: string, driver: Pick<SandboxDriver, "endpoint">, withHost: ServiceShells["run"]): CallRoutes {
    const { host, spec } = this.parts;
    const { lifecycle } = host;
    const withProvider: Call<void> = async (name, work, describeResult) => {
      try {
        lifecycle.signal.throwIfAborted();
        return await traceSessionCall(label, name, async () => work(), describeResult);
      } catch (error) {
        const isLost = isPaddockError(error, "session_lost") && !lifecycle.signal.aborted;
        const failure = isLost ? lifecycle.lose(error.message, error) : error;
        throw redactError(addDetails(failure, { provider: spec.providerId }), spec.redact);
      }
    };
    return {
      withProvider,
      withHost: (name, work, describeResult) => withProvider(name, () => withHost(work), describeResult),
      openEndpoint(port) {
        host.require("endpoints", "expose a port");
        return askProvider(`expose port ${port}`, () => driverMethod(driver, "endpoint")(port), lifecycle.signal);
      },
    };
  }
}
