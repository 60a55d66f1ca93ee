import type { ProgressDetail } from "../types.ts";

/** `fraction` is the share of the file that has come. Where no size is known or estimated, it moves only between chunks. */
export type OnArrival = (fraction: number, detail: ProgressDetail) => void;

interface Tally {
  loaded: number;
  total: number | undefined;
  /** Stands in for an unknown total, in the fraction only. */
  estimate?: number | undefined;
  isDownloading: boolean;
}

/** Adds up what has come of each chunk. The sums are kept, since there may be a chunk for every point. */
export class Meter {
  #tallies: Tally[];
  #listener: OnArrival | undefined;
  #sums = { loaded: 0, total: 0, unknown: 0, shares: 0, downloads: 0 };

  constructor(sizes: readonly (number | undefined)[], listener: OnArrival | undefined) {
    this.#tallies = sizes.map((total) => ({ loaded: 0, total, isDownloading: false }));
    this.#listener = listener;
    for (const tally of this.#tallies) this.#count(tally, 1);
  }

  /** A total that has been passed was that of an encoding, which another origin hides. */
  update(index: number, change: Partial<Tally>): void {
    const tally = this.#tallies[index];
    this.#count(tally, -1);
    Object.assign(tally, change);
    if (tally.loaded > (tally.total ?? 0)) tally.total = undefined;
    this.#count(tally, 1);
    const { loaded, total, unknown, shares, downloads } = this.#sums;
    this.#listener?.(unknown > 0 ? shares / this.#tallies.length : loaded / (total || 1), {
      phase: downloads > 0 ? "download" : "load",
      loaded,
      total: unknown > 0 ? undefined : total,
    });
  }

  #count({ loaded, total, estimate, isDownloading }: Tally, sign: 1 | -1): void {
    const sums = this.#sums;
    sums.loaded += sign * loaded;
    sums.total += sign * (total ?? 0);
    if (total === undefined) sums.unknown += sign;
    const share = total ? loaded / total : Math.min(loaded / (estimate || Number.POSITIVE_INFINITY), 0.99);
    sums.shares += sign * share;
    if (isDownloading) sums.downloads += sign;
  }
}

/** A listener for each of several files. `listener` hears of them as of one. */
export function together(listener: OnArrival, files: number): OnArrival[] {
  const meter = new Meter(Array(files).fill(undefined), listener);
  const follow =
    (_: unknown, index: number): OnArrival =>
    (fraction, { phase, loaded, total }) =>
      meter.update(index, {
        loaded,
        total,
        estimate: loaded / fraction,
        isDownloading: phase === "download",
      });
  return files === 1 ? [listener] : Array.from({ length: files }, follow);
}
