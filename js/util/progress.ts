import { sum } from "./bytes.ts";

export type Report = (fraction: number) => void;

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
