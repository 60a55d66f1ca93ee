// What a suite reports. All of it is plain JSON, as it crosses from a browser and is saved.

export interface Target {
  atLeast?: number;
  atMost?: number;
}

export interface Figure extends Target {
  value: number;
  unit: "ms" | "µs" | "ns" | "x" | "%" | "MiB" | "KB";
  /** For a time, every round's. The value is the least, unless the table says otherwise. */
  samples?: number[];
}

export interface Failure {
  error: string;
  /** Set when this machine lacks what is needed, so that nothing went wrong. */
  unavailable?: true;
}

export type Cell = string | Figure | Failure | undefined;

export interface Row {
  /** The caption of the table that the row belongs to. */
  table: string;
  cells: Record<string, Cell>;
}

/** A program, file or feature that this machine lacks. */
export class Unavailable extends Error {}

export const isFigure = (cell: Cell): cell is Figure => typeof cell === "object" && "value" in cell;

export const isFailure = (cell: Cell): cell is Failure => typeof cell === "object" && "error" in cell;

export function failure(error: unknown): Failure {
  const message = error instanceof Error ? error.message : String(error);
  return error instanceof Unavailable ? { error: message, unavailable: true } : { error: message };
}

/** NaN if nothing was measured, so that whatever is derived from it is left out too. */
export const numberIn = (cell: Cell): number => (isFigure(cell) ? cell.value : Number.NaN);

export function figure(value: number, unit: Figure["unit"], target?: Target): Cell {
  return Number.isFinite(value) ? { value, unit, ...target } : undefined;
}

export function ratio(numerator: Cell, denominator: Cell, target?: Target): Cell {
  return figure(numberIn(numerator) / numberIn(denominator), "x", target);
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

const samplesIn = (cell: Cell): number[] => (isFigure(cell) && cell.samples) || [];

/** Of two times from one race: the median of each round's ratio, which a change in the machine's speed leaves alone. */
export function medianRatio(numerator: Cell, denominator: Cell, target?: Target): Cell {
  const ratios = samplesIn(numerator).map((ms, round) => ms / samplesIn(denominator)[round]);
  return figure(median(ratios), "x", target);
}

/** A time from a race, as its median round in place of its best. */
export const medianTime = (cell: Cell): Cell =>
  isFigure(cell) ? { ...cell, value: median(samplesIn(cell)) } : cell;

/** How much less time `after` takes than `before`, which is how the papers state their gains. */
export function saving(before: Cell, after: Cell): Cell {
  return figure(100 * (1 - numberIn(after) / numberIn(before)), "%");
}

export const MIB = 2 ** 20;

export const mebibytes = (bytes: number, target?: Target): Cell => figure(bytes / MIB, "MiB", target);

export function missesTarget({ value, atLeast = -Infinity, atMost = Infinity }: Figure): boolean {
  return value < atLeast || value > atMost;
}
