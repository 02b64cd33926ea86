import type { Peer } from "../peers/peer.js";

export interface Bench {
  image: string;
  scratchDir: string;
  /** The program that `--python` names. */
  python: string;
  /** Paddock first, then every peer that can run here. */
  peers(): Promise<Peer[]>;
}
