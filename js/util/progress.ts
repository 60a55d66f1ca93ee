import type { CallOptions, ProgressDetail } from "../types.ts";
import { sum } from "./bytes.ts";

export type Report = (fraction: number) => void;

/** What a caller hears of one call: from 0, never back, and 1 only at its end. */
export class Progress {
  #listener: CallOptions["onProgress"];
  #controller: AbortController;
  #fraction = 0;
  #detail: ProgressDetail = { phase: "compute", loaded: 0, total: undefined };

  /** What `listener` throws aborts `controller`. */
  constructor(listener: CallOptions["onProgress"], controller: AbortController) {
    this.#listener = listener;
    this.#controller = controller;
  }

  readonly report: Report = (fraction) => {
    const shown = Math.min(fraction, 0.999);
    if (shown > this.#fraction) this.#tell(shown);
  };

  /** Says what is being done. The caller hears of it even where no fraction is known. */
  readonly describe = (detail: ProgressDetail): void => {
    this.#detail = detail;
    this.#tell(this.#fraction);
  };

  /** What takes a file's progress, as a share for `report`. */
  following(report: Report): (fraction: number, detail: ProgressDetail) => void {
    return (fraction, detail) => {
      this.#detail = detail;
      const before = this.#fraction;
      report(fraction);
      if (this.#fraction === before) this.#tell(before);
    };
  }

  enter(phase: ProgressDetail["phase"]): void {
    this.#detail = { ...this.#detail, phase };
  }

  start(): void {
    this.#tell(0);
    this.#controller.signal.throwIfAborted();
  }

  finish(): void {
    this.#controller.signal.throwIfAborted();
    this.#listener?.(1, { ...this.#detail });
  }

  #tell(fraction: number): void {
    if (this.#controller.signal.aborted) return;
    this.#fraction = fraction;
    try {
      this.#listener?.(fraction, { ...this.#detail });
    } catch (error) {
      this.#controller.abort(error);
    }
  }
}

/** One reporter for each weight. `report` gets their weighted mean. */
export function split<const Weights extends readonly number[]>(
  report: Report,
  weights: Weights,
): { [K in keyof Weights]: Report } {
  const total = sum(weights);
  let done = 0;
  return weights.map((weight) => {
    let previous = 0;
    return (fraction: number) => {
      const current = Math.min(fraction, 1);
      done += weight * (current - previous);
      previous = current;
      report(done / total);
    };
  }) as { [K in keyof Weights]: Report };
}

/** A reporter for the items from `start` to `end`, of `total`. An unknown total reports nothing. */
export function between(report: Report, start: number, end: number, total: number): Report {
  return (fraction) => {
    if (total > 0) report((start + fraction * (end - start)) / total);
  };
}
