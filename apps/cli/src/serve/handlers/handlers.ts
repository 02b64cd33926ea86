import type { Call } from "../call.js";
import type { Calls } from "../calls.js";
import type { MethodName, ParamsOf, ResultOf } from "../protocol/methods.js";
import type { ServerEvent } from "../protocol/values.js";

export interface Context {
  call: Call;
  calls: Calls;
  /** The event is about this request, unless it names another. */
  notify(event: Omit<ServerEvent, "id"> & { id?: ServerEvent["id"] }): void;
}

// biome-ignore lint/suspicious/noConfusingVoidType: a handler that returns nothing answers with null.
type Returned<Result> = [Result] extends [null] ? void : Result;

export type Handler<Name extends MethodName> = (
  params: ParamsOf<Name>,
  context: Context,
) => Returned<ResultOf<Name>> | Promise<Returned<ResultOf<Name>>>;

/** The handlers of every method whose name starts with one of these words. */
export type Handlers<Group extends string> = { [Name in MethodName & `${Group}.${string}`]: Handler<Name> };
