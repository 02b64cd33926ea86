import type { BlockedTraffic } from "@paddock/core/provider";
import type { BlockedReport } from "../../protocol.js";
import { MAX_RECORDS } from "../rules.js";

const MAX_HOST_LENGTH = 253;

/** The traffic that the filter has blocked since the log was last read. */
export class BlockedLog {
  private readonly entries = new Map<string, BlockedTraffic & { count: number; firstAtMs: number }>();
  private unlistedCount = 0;

  /** A resolver tries a refused name again in each of `searchDomains`. Those tries are not listed. */
  constructor(private readonly searchDomains: readonly string[] = []) {}

  private isRetry(name: string): boolean {
    return this.searchDomains.some(
      (domain) => name.endsWith(`.${domain}`) && this.entries.has(`${name.slice(0, -domain.length - 1)} null dns`),
    );
  }

  add({ host: asked, port, protocol }: BlockedTraffic): void {
    if (protocol === "dns" && this.isRetry(asked)) return;
    // The sandbox chose this text, and it ends up in terminals and results.
    const host = asked.slice(0, MAX_HOST_LENGTH).replace(/[^\w.:[\]*-]/g, "?");
    const key = `${host} ${port} ${protocol}`;
    const entry = this.entries.get(key);
    if (entry) entry.count++;
    else if (this.entries.size >= MAX_RECORDS) this.unlistedCount++;
    else this.entries.set(key, { host, port, protocol, count: 1, firstAtMs: performance.now() });
  }

  drain(): BlockedReport {
    const now = performance.now();
    const traffic = [...this.entries.values()].map(({ firstAtMs, ...entry }) => ({ ...entry, ageMs: now - firstAtMs }));
    const report = { traffic, unlistedCount: this.unlistedCount };
    this.entries.clear();
    this.unlistedCount = 0;
    return report;
  }
}
