import { hasCode, MsmError, withHint } from "../errors.ts";
import { whatItIs } from "../source/identify.ts";
import { hashesFor, type Sha256, verifying } from "../source/integrity.ts";
import { adopt, checkSource, discard, type Opened, sizeAtHand } from "../source/kinds.ts";
import { openSource } from "../source/open.ts";
import { Reader } from "../source/reader.ts";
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
  pieces(signal: AbortSignal, newHash: () => Sha256): AsyncGenerator<Uint8Array, undefined>;
  /** The bytes of a point, if they are still at hand. */
  record(index: number): Uint8Array | undefined;
  /** Improves an error with what only the input knows. */
  explain(error: MsmError): Promise<MsmError>;
  close(): void;
}

export function objectInput(points: unknown, group: GroupDescription): PointInput {
  if (!Array.isArray(points)) {
    throw new MsmError("BAD_OPTION", `Format "bigint" takes an array of { x, y }, not ${classOf(points)}.`);
  }
  return {
    expected: points.length,
    length: points.length,
    head: new Uint8Array(),
    origin: { integrity: [], countPrefix: [false] },
    async *pieces(): AsyncGenerator<Uint8Array, undefined> {
      for (let start = 0; start < points.length; start += CONVERSION_PIECE) {
        yield encodePoints(points.slice(start, start + CONVERSION_PIECE), group);
      }
    },
    record: (index) => encodePoints([points[index]], group),
    async explain(error) {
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
  #opened: Opened | undefined;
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

  async *pieces(signal: AbortSignal, newHash: () => Sha256): AsyncGenerator<Uint8Array, undefined> {
    for (const [position, source] of this.#sources.entries()) {
      const opened = await openSource(source, signal);
      const integrity = this.origin.integrity[position];
      this.#opened = integrity ? verifying(opened, integrity, newHash(), this.#subject(position)) : opened;
      yield* this.#records(this.#opened, position);
      this.#opened.close();
      this.#opened = undefined;
    }
  }

  record(index: number): Uint8Array | undefined {
    const { size } = this.#description;
    const record = this.#firstRecords?.subarray(index * size, (index + 1) * size);
    return record?.length === size ? record : undefined;
  }

  async explain(fault: MsmError): Promise<MsmError> {
    const error = (await this.#mismatch()) ?? fault;
    if (this.#otherKind) return withHint(error, `The source is ${this.#otherKind}.`);
    const { index = -1 } = error;
    const suspect = this.#suspects.find(({ start, end }) => index >= start && index < end);
    return suspect ? withHint(error, suspect.hint) : error;
  }

  close(): void {
    this.#opened?.close();
    this.#sources.forEach(discard);
  }

  /** Reads a pinned source to its end: if it is another file, that is the cause of any fault in it. */
  async #mismatch(): Promise<MsmError | undefined> {
    const opened = this.origin.integrity.length > 0 ? this.#opened : undefined;
    try {
      while (await opened?.next());
    } catch (error) {
      if (hasCode(error, "BAD_FILE")) return error;
    }
    return undefined;
  }

  #subject(position: number): string {
    return this.#sources.length > 1 ? `Source ${position} of the points` : "The source of points";
  }

  async *#records(opened: Opened, position: number): AsyncGenerator<Uint8Array> {
    const { size, countPrefix: kind } = this.#description;
    const reader = new Reader(opened);
    const head = await reader.readAtLeast(HEAD_BYTES);
    this.head ??= head.slice(0, HEAD_BYTES);
    const total = opened.size ?? opened.announced;
    const agrees = kind !== null && total !== undefined && countAgrees(head, kind, total, size);
    const hasCount = kind !== null && (this.#countPrefix ?? agrees);
    const count = kind ? readCount(head, kind) : undefined;
    const skipped = hasCount ? COUNT_BYTES[kind] : 0;
    this.#firstRecords ??= head.slice(skipped, HEAD_BYTES);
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
    if (!hasCount && this.#countPrefix === undefined && isLikely(count)) {
      // A known size that disagrees with the count leaves only a vector with more behind it.
      const isSizeKnown = opened.size !== undefined;
      const start = this.#pointsRead;
      const end = start + (isSizeKnown ? 1 : MISREAD_WITHIN);
      this.#suspects.push({ start, end, hint: isSizeKnown ? SURPLUS_HINT : COUNT_HINT });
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
    const { size, countPrefix: kind } = this.#description;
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
