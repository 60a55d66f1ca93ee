import type { Point } from "../types.ts";
import { clearProgress } from "./progress.ts";

/** Prints a command's outcome: as JSON for `--json`, else as `text`, or as one fact a line. */
export function print({ json }: { json?: boolean }, outcome: object, text = factLines(outcome)): void {
  clearProgress();
  const bigintsAsHex = (_: string, value: unknown) => (typeof value === "bigint" ? hexOf(value) : value);
  console.log(json ? JSON.stringify(outcome, bigintsAsHex) : text);
}

/** The hex of an encoded point, or the coordinates of any other. */
export function pointText(point: Uint8Array | Point): string {
  if (point instanceof Uint8Array) return Buffer.from(point).toString("hex");
  const halves = [point.x, point.y].flatMap((value) =>
    typeof value === "bigint" ? value : [value.c0, value.c1],
  );
  return halves.map(hexOf).join(" ");
}

export function pointJson(point: Uint8Array | Point): string | Point {
  return point instanceof Uint8Array ? pointText(point) : point;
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
