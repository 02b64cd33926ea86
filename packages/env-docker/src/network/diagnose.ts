import type { Diagnosis } from "@paddock/core/provider";
import type { Engine } from "../engine/index.js";

export async function diagnoseNetwork(_engine: Engine): Promise<Diagnosis[]> {
  return [{ subject: "network policies", status: "missing", detail: "Only public is supported." }];
}
