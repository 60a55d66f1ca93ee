import type { Fp2, Point } from "../types.ts";
import { clearProgress } from "./progress.ts";
import { stdout } from "./streams.ts";

const LINES_PER_CHUNK = 1024;

/** Prints a command's outcome: as JSON for `--json`, else as `text`, or as one fact a line. */
export function print({ json }: { json?: boolean }, outcome: object, text = factLines(outcome)): void {
  clearProgress();
  stdout.write(`${json ? jsonOf(outcome) : text}\n`);
}

/** A remark that is no part of the outcome. */
export function remark(line: string): void {
  clearProgress();
  process.stderr.write(`${line}\n`);
}

export function jsonOf(outcome: unknown): string {
  return JSON.stringify(outcome, (_, value) => (typeof value === "bigint" ? hexOf(value) : value));
}

/** The hex of an encoded point, or the coordinates of any other. */
export function pointText(point: Uint8Array | Point): string {
  if (point instanceof Uint8Array) return Buffer.from(point).toString("hex");
  const halves = [point.x, point.y].flatMap((value) =>
    typeof value === "bigint" ? value : [value.c0, value.c1],
  );
  return halves.map(hexOf).join(" ");
}

/** Encoded points or scalars of `size` bytes each, or points with coordinates, in runs that make short strings. */
export function* pointsOf(items: Uint8Array | Point[], size: number): Iterable<(Uint8Array | Point)[]> {
  const count = Array.isArray(items) ? items.length : items.length / size;
  const item = (i: number) => (Array.isArray(items) ? items[i] : items.subarray(i * size, (i + 1) * size));
  for (let start = 0; start < count; start += LINES_PER_CHUNK) {
    yield Array.from({ length: Math.min(LINES_PER_CHUNK, count - start) }, (_, i) => item(start + i));
  }
}

export function* textLines(items: Uint8Array | Point[], size: number): Iterable<string> {
  for (const points of pointsOf(items, size)) yield points.map((point) => `${pointText(point)}\n`).join("");
}

export function pointJson(point: Uint8Array | Point): string | Point {
  return point instanceof Uint8Array ? pointText(point) : point;
}

/** [x, y, "1"], or ["0", "1", "0"] for infinity. In G2 each of these is a pair. */
export function snarkjsJson({ x, y }: Point): (string | string[])[] {
  const halves = (value: bigint | Fp2) => (typeof value === "bigint" ? [value, 0n] : [value.c0, value.c1]);
  const isInfinity = [x, y].flatMap(halves).every((half) => half === 0n);
  return (isInfinity ? [0n, 1n, 0n] : [x, y, 1n])
    .map((value) => halves(value).map(String))
    .map((pair) => (typeof x === "bigint" ? pair[0] : pair));
}

function hexOf(value: bigint): string {
  return `0x${value.toString(16)}`;
}

function factLines(facts: object): string {
  const flat = Object.entries(facts).flatMap(([name, value]) =>
    typeof value === "object" && value !== null
      ? Object.entries(value).map(([key, inner]) => [`${name} ${key}`, inner])
      : [[name, value]],
  );
  const known = flat.filter(([, value]) => value !== undefined && value !== null);
  const width = Math.max(...known.map(([name]) => name.length));
  return known.map(([name, value]) => `${name.padEnd(width)}  ${value}`).join("\n");
}
