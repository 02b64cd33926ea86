import type { Peer } from "../peers/peer.js";

export interface Bench {
  image: string;
  scratchDir: string;
  /** Paddock first, then every peer that can run here. */
  peers(): Promise<Peer[]>;
}
