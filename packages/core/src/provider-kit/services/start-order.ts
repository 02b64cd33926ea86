import { type Deferred, deferred, raceAbort } from "../../async.js";
import { type ServicesParams, serviceNames } from "../../spec/service-params.js";
import { namedVolumesOf } from "./mounts.js";

type Milestone = "created" | "started" | "healthy" | "completed";

/** Makes each service of a group wait for its turn. As in Compose, all are created before any starts. */
export class StartOrder {
  /** Each service comes after those that it depends on. */
  readonly names = new Set<string>();
  private readonly milestones = new Map<string, Deferred<void>>();

  constructor(
    private readonly services: ServicesParams,
    private readonly signal: AbortSignal,
  ) {
    const add = (name: string): void => {
      if (this.names.has(name)) return;
      for (const other of Object.keys(services[name]?.depends_on ?? {})) add(other);
      this.names.add(name);
    };
    for (const name of serviceNames(services)) add(name);
  }

  reach(name: string, milestone: Milestone): void {
    this.milestoneOf(name, milestone).resolve();
  }

  isAwaited(name: string, milestone: "healthy" | "completed"): boolean {
    return Object.values(this.services).some(({ depends_on }) => depends_on?.[name] === milestone);
  }

  /** The first container that is created with an empty volume fills it from its image, so that order must be fixed. */
  mayCreate(name: string): Promise<void> {
    const own = namedVolumesOf(this.services[name] ?? {});
    const earlier = [...this.names].slice(0, [...this.names].indexOf(name));
    const sharers = earlier.filter((other) =>
      namedVolumesOf(this.services[other] ?? {}).some((volume) => own.includes(volume)),
    );
    return this.waitFor(sharers.map((other) => [other, "created"]));
  }

  mayStart(name: string): Promise<void> {
    const creations = [...this.names].map((other): [string, Milestone] => [other, "created"]);
    return this.waitFor([...creations, ...Object.entries(this.services[name]?.depends_on ?? {})]);
  }

  private async waitFor(needs: readonly [string, Milestone][]): Promise<void> {
    await raceAbort(Promise.all(needs.map((need) => this.milestoneOf(...need).promise)), this.signal);
    this.signal.throwIfAborted();
  }

  private milestoneOf(name: string, milestone: Milestone): Deferred<void> {
    const key = `${name} ${milestone}`;
    const found = this.milestones.get(key) ?? deferred();
    this.milestones.set(key, found);
    return found;
  }
}
