import { MsmError, withHint } from "../errors.ts";
import type { Chunk } from "../source/chunk.ts";
import { whatItIs } from "../source/identify.ts";
import { hashesFor } from "../source/integrity.ts";
import { adopt, checkSource, discard, sizeAtHand } from "../source/kinds.ts";
import { Reader } from "../source/reader.ts";
import { type ReadingOptions, readChunks } from "../source/reading.ts";
import type { DecodeOptions, Format } from "../types.ts";
import { classOf, concat, KIB, sum } from "../util/bytes.ts";
import type { FormatDescription, GroupDescription } from "../wasm/reports.ts";
import { CONVERSION_PIECE, encodePoints, integersOf } from "./bigint.ts";
import { COUNT_BYTES, countAgrees, readCount } from "./count.ts";

/** How much of the input is kept, to tell which other format it might be in. */
const HEAD_BYTES = 4 * KIB;
/** Records that are shifted by a count go wrong within a few points. */
const MISREAD_WITHIN = 64;
const LARGEST_LIKELY_COUNT = 2 ** 26;
const COUNT_HINT = "If the source starts with a count, pass countPrefix: true.";
const SURPLUS_HINT = "If it is a count and a vector with more data behind them, pass only those two.";

export type Pieces = AsyncGenerator<Uint8Array, undefined>;

/** The caller's points as a run of records, whatever they came in. */
export interface PointInput {
  /** How many points are known to come. It may rise as sources are opened. */
  readonly expected: number;
  /** The number of points, where that is certain before reading. */
  readonly length: number | undefined;
  /** The first bytes as given, once they have been read. Objects have none. */
  readonly head: Uint8Array | undefined;
  /** Once all is read: the hashes that were checked, and the values of `countPrefix` that fit. */
  readonly origin: { integrity: readonly string[]; countPrefix: readonly boolean[] };
  /** `consume` is called again, with the points from the first, if a download has to start again. */
  read<T>(options: Omit<ReadingOptions, "nameOf">, consume: (pieces: Pieces) => Promise<T>): Promise<T>;
  /** The bytes of a point, if they are still at hand. */
  record(index: number): Uint8Array | undefined;
  /** Improves an error with what only the input knows. */
  explain(error: MsmError): MsmError;
  close(): void;
}

export function objectInput(points: unknown, group: GroupDescription): PointInput {
  if (!Array.isArray(points)) {
    throw new MsmError("BAD_OPTION", `Format "bigint" takes an array of { x, y }, not ${classOf(points)}.`);
  }
  async function* pieces(list: unknown[]): Pieces {
    for (let start = 0; start < list.length; start += CONVERSION_PIECE) {
      yield encodePoints(list.slice(start, start + CONVERSION_PIECE), group);
    }
  }
  return {
    expected: points.length,
    length: points.length,
    head: new Uint8Array(),
    origin: { integrity: [], countPrefix: [false] },
    read: (_, consume) => consume(pieces(points)),
    record: (index) => encodePoints([points[index]], group),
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
  readonly origin: { integrity: string[]; countPrefix: boolean[] };
  head: Uint8Array | undefined;
  #sources: readonly unknown[];
  #format: Format;
  #description: FormatDescription;
  #countPrefix: boolean | undefined;
  /** Of each source, as far as it is known. */
  #counts: (number | undefined)[];
  #pointsRead = 0;
  /** The first points of sources that may have a count which nobody announced. */
  #suspects: { start: number; end: number; hint: string }[] = [];
  /** The first records, without a count. */
  #firstRecords: Uint8Array | undefined;
  /** What the source being read seems to be, if not points. */
  #otherKind: string | undefined;

  constructor(
    points: unknown,
    format: Format,
    description: FormatDescription,
    { countPrefix, integrity }: DecodeOptions,
  ) {
    this.#sources = adopt(Array.isArray(points) ? points : [points]);
    this.origin = { integrity: hashesFor(this.#sources.length, integrity), countPrefix: [true, false] };
    this.#format = format;
    this.#description = description;
    this.#countPrefix = countPrefix;
    if (countPrefix && !description.countPrefix) {
      throw new MsmError("BAD_OPTION", `Format "${format}" has no count in front. Leave countPrefix out.`);
    }
    const sizes = Array.from(this.#sources, (source, i) => {
      checkSource(source, Array.isArray(points) ? `With format "${format}", points[${i}]` : "points");
      return sizeAtHand(source);
    });
    this.#counts = sizes.map((size) => size && Math.floor(size / description.size));
    const isWhole = sizes.every((size) => size !== undefined && size % description.size === 0);
    // A source that is cut short must fail its integrity before its length.
    this.length = isWhole && !integrity ? this.expected : undefined;
  }

  get expected(): number {
    return sum(this.#counts.map((count) => count ?? 0));
  }

  read<T>(options: Omit<ReadingOptions, "nameOf">, consume: (pieces: Pieces) => Promise<T>): Promise<T> {
    const nameOf = (position: number): string => this.#subject(position);
    return readChunks(this.#sources, { ...options, nameOf }, ({ chunks }) => consume(this.#pieces(chunks)));
  }

  record(index: number): Uint8Array | undefined {
    const { size } = this.#description;
    const record = this.#firstRecords?.subarray(index * size, (index + 1) * size);
    return record?.length === size ? record : undefined;
  }

  explain(error: MsmError): MsmError {
    const kind = this.#otherKind;
    if (kind) return error.message.includes(kind) ? error : withHint(error, `The source is ${kind}.`);
    const { index = -1 } = error;
    const suspect = this.#suspects.find(({ start, end }) => index >= start && index < end);
    return suspect ? withHint(error, suspect.hint) : error;
  }

  close(): void {
    this.#sources.forEach(discard);
  }

  async *#pieces(chunks: readonly Chunk[]): Pieces {
    // An earlier reading may have been of other files.
    this.head = this.#firstRecords = this.#otherKind = undefined;
    this.origin.countPrefix = [true, false];
    this.#counts = chunks.map(({ size }) => size && Math.floor(size / this.#description.size));
    this.#suspects = [];
    this.#pointsRead = 0;
    for (const [position, chunk] of chunks.entries()) {
      await chunk.open();
      yield* this.#records(chunk, position);
    }
  }

  #subject(position: number): string {
    return this.#sources.length > 1 ? `Source ${position} of the points` : "The source of points";
  }

  async *#records(opened: Chunk, position: number): AsyncGenerator<Uint8Array> {
    const { size, countPrefix: kind } = this.#description;
    const reader = new Reader(opened);
    const head = await reader.peek(HEAD_BYTES);
    this.head ??= head.slice();
    const total = opened.size ?? opened.announced;
    const agrees = kind !== null && total !== undefined && countAgrees(head, kind, total, size);
    const hasCount = kind !== null && (this.#countPrefix ?? agrees);
    const count = kind ? readCount(head, kind) : undefined;
    const skipped = hasCount ? COUNT_BYTES[kind] : 0;
    this.#firstRecords ??= head.slice(skipped);
    this.#otherKind ??= hasCount && agrees ? undefined : whatItIs(head, opened.size);
    this.origin.countPrefix = this.origin.countPrefix.filter((value) => value === hasCount);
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
    if (hasCount && isLikely(count)) opened.expect({ total: skipped + count * size });
    if (!hasCount && this.#countPrefix === undefined && isLikely(count)) {
      // A known size that disagrees with the count leaves only a vector with more behind it.
      const isSizeKnown = opened.size !== undefined;
      const start = this.#pointsRead;
      const end = start + (isSizeKnown ? 1 : MISREAD_WITHIN);
      this.#suspects.push({ start, end, hint: isSizeKnown ? SURPLUS_HINT : COUNT_HINT });
    }

    // A surplus is cut off, so that the error is the same however the stream was cut.
    let room = hasCount ? (count ?? 0) * size : Number.POSITIVE_INFINITY;
    await reader.next(skipped);
    for (let piece = await reader.next(); piece; piece = await reader.next()) {
      yield piece.subarray(0, room);
      room -= piece.length;
      check(reader.position, false);
    }
    check(reader.position, true);
    this.#pointsRead += (reader.position - skipped) / size;
  }

  #badLength(position: number, bytes: number, isAll: boolean, hasCount: boolean, count?: number): MsmError {
    const { size, countPrefix: kind } = this.#description;
    const afterCount = kind ? (bytes - COUNT_BYTES[kind]) / size : Number.NaN;
    const record = `a "${this.#format}" point has ${size}`;
    // The bytes may be scalars, given here by mistake.
    const theCount = count === 0 || isLikely(count) ? `the count ${count}` : "an unlikely count";
    let problem = `has ${bytes} bytes, which is not a whole number of points: ${record}.`;
    if (hasCount && count === undefined) {
      problem = `has ${bytes} bytes, too few for the count that countPrefix announces.`;
    } else if (hasCount && !isAll) {
      problem = `starts with ${theCount}, but holds more points than that.`;
    } else if (hasCount || (Number.isInteger(afterCount) && afterCount !== count)) {
      problem = `starts with ${theCount}, but its ${bytes} bytes hold ${Math.floor(afterCount)} whole points: ${record}.`;
    } else if (afterCount === count) {
      problem += ` ${COUNT_HINT}`;
    }
    const mayHaveCount = this.#countPrefix ?? isLikely(count);
    if (mayHaveCount && afterCount > (count as number)) problem += ` ${SURPLUS_HINT}`;
    return new MsmError("BAD_LENGTH", `${this.#subject(position)} ${problem}`);
  }
}

/** An uncompressed G2 record with c0 and c1 in the other order. */
export function swapComponents(record: Uint8Array): Uint8Array {
  const width = record.length / 4;
  return concat([1, 0, 3, 2].map((i) => record.subarray(i * width, (i + 1) * width)));
}

function isLikely(count: number | undefined): count is number {
  return count !== undefined && count > 0 && count <= LARGEST_LIKELY_COUNT;
}
