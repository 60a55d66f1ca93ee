import { MsmError, withHint } from "../errors.ts";
import type { Opened } from "../platform/platform.ts";
import type { Format } from "../types.ts";
import { classOf, KIB, sum } from "../util/bytes.ts";
import type { FormatDescription, GroupDescription } from "../wasm/reports.ts";
import { CONVERSION_PIECE, encodePoints, integersOf } from "./bigint.ts";
import { COUNT_BYTES, countAgrees, readCount } from "./count.ts";
import { Reader } from "./reader.ts";
import { checkSource, discard, openSource, sizeAtHand } from "./source.ts";

/** How much of the input is kept, to tell which other format it might be in. */
const HEAD_BYTES = 4 * KIB;
/** Records that are shifted by a count go wrong within a few points. */
const MISREAD_WITHIN = 64;
const LARGEST_LIKELY_COUNT = 2 ** 26;
const COUNT_HINT = "If the source starts with a count, pass countPrefix: true.";

/** The caller's points as a run of records, whatever they came in. */
export interface PointInput {
  /** How many points are known to come. It may rise as sources are opened. */
  readonly expected: number;
  /** The number of points, where that is certain before reading. */
  readonly length: number | undefined;
  /** The first bytes, as given. */
  readonly head: Uint8Array | undefined;
  pieces(signal: AbortSignal): AsyncGenerator<Uint8Array, undefined>;
  /** Improves an error with what only the input knows. */
  explain(error: MsmError): MsmError;
  close(): void;
}

export function objectInput(points: unknown, group: GroupDescription): PointInput {
  if (!Array.isArray(points)) {
    throw new MsmError("BAD_OPTION", `Format "bigint" takes an array of { x, y }, not ${classOf(points)}.`);
  }
  return {
    expected: points.length,
    length: points.length,
    head: undefined,
    async *pieces(): AsyncGenerator<Uint8Array, undefined> {
      for (let start = 0; start < points.length; start += CONVERSION_PIECE) {
        yield encodePoints(points.slice(start, start + CONVERSION_PIECE), group);
      }
    },
    explain(error) {
      const { index } = error;
      if (index === undefined || integersOf(points[index], group.degree)) return error;
      const shape = group.degree === 1 ? "{ x, y }" : "{ x: { c0, c1 }, y: { c0, c1 } }";
      return new MsmError("BAD_ENCODING", `Point ${index} must be ${shape}, with bigint values.`, { index });
    },
    close() {},
  };
}

export class ByteInput implements PointInput {
  readonly length: number | undefined;
  head: Uint8Array | undefined;
  #sources: readonly unknown[];
  #format: Format;
  #layout: FormatDescription;
  #countPrefix: boolean | undefined;
  /** Of each source, as far as it is known. */
  #counts: (number | undefined)[];
  #opened: Opened | undefined;
  #pointsRead = 0;
  /** Where sources start that may have a count which nobody announced. */
  #suspects: number[] = [];

  constructor(points: unknown, format: Format, layout: FormatDescription, countPrefix: boolean | undefined) {
    this.#sources = Array.isArray(points) ? points : [points];
    this.#format = format;
    this.#layout = layout;
    this.#countPrefix = countPrefix;
    if (countPrefix && !layout.countPrefix) {
      throw new MsmError("BAD_OPTION", `Format "${format}" has no count in front. Leave countPrefix out.`);
    }
    const sizes = Array.from(this.#sources, (source, i) => {
      checkSource(source, Array.isArray(points) ? `With format "${format}", points[${i}]` : "points");
      return sizeAtHand(source);
    });
    this.#counts = sizes.map((size) => size && Math.floor(size / layout.size));
    const isWhole = sizes.every((size) => size !== undefined && size % layout.size === 0);
    this.length = isWhole ? this.expected : undefined;
  }

  get expected(): number {
    return sum(this.#counts.map((count) => count ?? 0));
  }

  async *pieces(signal: AbortSignal): AsyncGenerator<Uint8Array, undefined> {
    for (const [position, source] of this.#sources.entries()) {
      this.#opened = await openSource(source, signal);
      yield* this.#records(this.#opened, position);
      this.#opened.close();
      this.#opened = undefined;
    }
  }

  explain(error: MsmError): MsmError {
    const { index = -1 } = error;
    const isShifted = this.#suspects.some((start) => index >= start && index < start + MISREAD_WITHIN);
    return isShifted ? withHint(error, COUNT_HINT) : error;
  }

  close(): void {
    this.#opened?.close();
    this.#sources.forEach(discard);
  }

  async *#records(opened: Opened, position: number): AsyncGenerator<Uint8Array> {
    const { size, countPrefix: kind } = this.#layout;
    const reader = new Reader(opened);
    const head = await reader.readAtLeast(HEAD_BYTES);
    this.head ??= head.slice(0, HEAD_BYTES);
    const total = opened.size ?? opened.announced;
    const agrees = kind !== null && total !== undefined && countAgrees(head, kind, total, size);
    const hasCount = kind !== null && (this.#countPrefix ?? agrees);
    const count = kind ? readCount(head, kind) : undefined;
    const skipped = hasCount ? COUNT_BYTES[kind] : 0;
    const check = (bytes: number, isAll: boolean): void => {
      const points = (bytes - skipped) / size;
      const isRight = hasCount ? points === count : Number.isInteger(points);
      if (isAll ? !isRight : hasCount && points > (count ?? 0)) {
        throw this.#badLength(position, bytes, isAll, hasCount, count);
      }
    };

    if (opened.size !== undefined) check(opened.size, true);
    if (total !== undefined) this.#counts[position] = Math.floor(total / size);
    else if (hasCount && isLikely(count)) this.#counts[position] = count;
    if (!hasCount && this.#countPrefix === undefined && opened.size === undefined && isLikely(count)) {
      this.#suspects.push(this.#pointsRead);
    }

    // A surplus is cut off, so that the error is the same however the stream was cut.
    let room = hasCount ? (count ?? 0) * size : Number.POSITIVE_INFINITY;
    for (let piece: Uint8Array | undefined = head.subarray(skipped); piece; piece = await reader.next()) {
      yield piece.subarray(0, room);
      room -= piece.length;
      check(reader.position, false);
    }
    check(reader.position, true);
    this.#pointsRead += (reader.position - skipped) / size;
  }

  #badLength(position: number, bytes: number, isAll: boolean, hasCount: boolean, count?: number): MsmError {
    const { size, countPrefix: kind } = this.#layout;
    const subject = this.#sources.length > 1 ? `Source ${position} of the points` : "The source of points";
    const afterCount = kind ? (bytes - COUNT_BYTES[kind]) / size : Number.NaN;
    const record = `a "${this.#format}" point has ${size}`;
    let problem = `has ${bytes} bytes, which is not a whole number of points: ${record}.`;
    if (hasCount && count === undefined) {
      problem = `has ${bytes} bytes, too few for the count that countPrefix announces.`;
    } else if (hasCount && !isAll) {
      problem = `starts with the count ${count}, but holds more points than that.`;
    } else if (hasCount || (Number.isInteger(afterCount) && afterCount !== count)) {
      problem = `starts with the count ${count}, but its ${bytes} bytes hold ${Math.floor(afterCount)} whole points: ${record}.`;
    } else if (afterCount === count) {
      problem += ` ${COUNT_HINT}`;
    }
    return new MsmError("BAD_LENGTH", `${subject} ${problem}`);
  }
}

function isLikely(count: number | undefined): boolean {
  return count !== undefined && count > 0 && count <= LARGEST_LIKELY_COUNT;
}
