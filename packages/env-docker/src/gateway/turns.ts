/** Runs work one piece at a time, in order. */
export class Turns {
  private last: Promise<unknown> = Promise.resolve();
  private shared: Promise<unknown> | undefined;

  take<T>(work: () => Promise<T>): Promise<T> {
    const result = this.last.then(work, work);
    this.last = result;
    return result;
  }

  /** All who call before the turn starts get the result of one run, so a flood costs no more than a trickle. */
  share<T>(work: () => Promise<T>): Promise<T> {
    this.shared ??= this.take(() => {
      this.shared = undefined;
      return work();
    });
    return this.shared as Promise<T>;
  }
}
