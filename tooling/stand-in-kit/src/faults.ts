import { setTimeout as sleep } from "node:timers/promises";

export interface Call {
  /** Such as `POST /sandbox`, or the name of an RPC. */
  operation: string;
  /** The parsed request. */
  body: unknown;
  atMs: number;
}

export interface Fault<Answer> {
  /** An operation's exact name, a pattern for it, or a test of the whole call. */
  on: string | RegExp | ((call: Call) => boolean);
  /** How many calls it strikes, 1 by default. */
  times?: number;
  /** Holds the call back. It is carried out afterwards, even if its client has gone. */
  delayMs?: number;
  /** Holds the call back until this resolves. */
  until?: Promise<unknown>;
  /** Given in place of the service's own. */
  answer?: Answer;
}

function strikes<Answer>({ on }: Fault<Answer>, call: Call): boolean {
  if (typeof on === "function") return on(call);
  return typeof on === "string" ? on === call.operation : on.test(call.operation);
}

/** Records a stand-in's calls, and strikes those that a test has picked. */
export class Faults<Answer> {
  private readonly log: Call[] = [];
  private readonly pending = new Map<Fault<Answer>, number>();

  /** Returns the function that takes the fault away again. */
  add(fault: Fault<Answer>): () => void {
    this.pending.set(fault, fault.times ?? 1);
    return () => void this.pending.delete(fault);
  }

  calls(on: Fault<Answer>["on"] = () => true): Call[] {
    return this.log.filter((call) => strikes({ on }, call));
  }

  /** To be awaited at the start of every call. Leave bulk data out of `body`: it is kept. */
  async meet(operation: string, body?: unknown): Promise<Answer | undefined> {
    const call = { operation, body, atMs: Date.now() };
    this.log.push(call);
    const [fault, timesLeft = 0] = [...this.pending].find(([candidate]) => strikes(candidate, call)) ?? [];
    if (!fault) return undefined;
    if (timesLeft > 1) this.pending.set(fault, timesLeft - 1);
    else this.pending.delete(fault);
    await Promise.all([fault.delayMs && sleep(fault.delayMs), fault.until]);
    return fault.answer;
  }
}
