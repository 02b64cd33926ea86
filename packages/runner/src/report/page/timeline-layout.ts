import type { Attempt } from "./attempts.js";

/** A longer time in which nothing ran, as before a resume, is cut out. */
const MAX_IDLE_MS = 60_000;
/** A start and a duration come from two clocks, so an attempt may seem to begin just before its forerunner ends. */
const OVERLAP_MS = 2;

export interface Placed {
  attempt: Attempt;
  /** From the run's start, without the pauses. */
  atMs: number;
}

export interface Layout {
  /** A lane holds attempts that ran one after another. */
  lanes: Placed[][];
  pausesAtMs: number[];
  runningMs: number;
}

export function layOut(attempts: readonly Attempt[]): Layout {
  const ordered = attempts.toSorted((left, right) => left.startMs - right.startMs);
  const layout: Layout = { lanes: [], pausesAtMs: [], runningMs: 0 };
  const laneEndsMs: number[] = [];
  let originMs = ordered[0]?.startMs ?? 0;
  for (const attempt of ordered) {
    const idleMs = attempt.startMs - originMs - layout.runningMs;
    if (idleMs > MAX_IDLE_MS) {
      layout.pausesAtMs.push(layout.runningMs);
      originMs += idleMs;
    }
    const atMs = attempt.startMs - originMs;
    let lane = laneEndsMs.findIndex((endMs) => endMs <= atMs + OVERLAP_MS);
    if (lane === -1) lane = layout.lanes.push([]) - 1;
    layout.lanes[lane]?.push({ attempt, atMs });
    laneEndsMs[lane] = atMs + attempt.durationMs;
    layout.runningMs = Math.max(layout.runningMs, atMs + attempt.durationMs);
  }
  return layout;
}
