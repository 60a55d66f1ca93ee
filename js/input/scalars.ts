import { MsmError } from "../errors.ts";
import type { ScalarFormat, ScalarOptions } from "../types.ts";
import { asBytes, classOf, viewOf } from "../util/bytes.ts";
import { inPieces } from "../util/pace.ts";
import { CONVERSION_PIECE, writeInteger } from "./bigint.ts";
import { COUNT_BYTES, countAgrees } from "./count.ts";

export const SCALAR_BYTES = 32;

/** Scalars as a job holds them: 32 bytes each, or with `vector` the places of elements, as 4 bytes each. */
export interface Scalars {
  bytes: Uint8Array;
  format: ScalarFormat;
  reduce: boolean;
  /** The vector's id on each shard. */
  vector?: readonly number[] | undefined;
  /** Whether the bytes may move to a worker, or be wiped, at their last use. */
  isSpare?: boolean | undefined;
  /** Names them in a message, after "Scalar 17". */
  suffix?: string | undefined;
}

export function recordSize({ vector }: Scalars): number {
  return vector ? Uint32Array.BYTES_PER_ELEMENT : SCALAR_BYTES;
}

/** The caller's scalars, checked for their shape alone. */
function viewScalars(scalars: unknown, suffix: string): Uint8Array | readonly unknown[] {
  if (Array.isArray(scalars)) return scalars;
  const bytes = asBytes(scalars);
  if (!bytes) {
    throw new MsmError(
      "BAD_OPTION",
      `The scalars${suffix} must be a Uint8Array of 32 bytes each or a bigint[], not ${classOf(scalars)}.`,
    );
  }
  if (bytes.length % SCALAR_BYTES === 0) return bytes;
  for (const kind of ["u64le", "u32be"] as const) {
    if (countAgrees(bytes, kind, bytes.length, SCALAR_BYTES)) return bytes.subarray(COUNT_BYTES[kind]);
  }
  throw new MsmError(
    "BAD_LENGTH",
    `The scalars${suffix} have ${bytes.length} bytes, which is not a multiple of ${SCALAR_BYTES}, ` +
      "nor a count followed by that many scalars.",
  );
}

/** Our own copy of a call's scalars, as bytes. */
export class ScalarCopy implements Scalars {
  bytes = new Uint8Array();
  readonly length: number;
  readonly format: ScalarFormat;
  readonly reduce: boolean;
  readonly suffix: string;
  readonly isSpare = true;
  #original: Uint8Array | readonly unknown[];

  /** Only checks. */
  constructor(given: unknown, { scalarFormat: format, reduce = false }: ScalarOptions, suffix = "") {
    const original = viewScalars(given, suffix);
    const isBytes = original instanceof Uint8Array;
    if (isBytes && !format && original.length > 0) {
      throw new MsmError(
        "BAD_OPTION",
        'Scalars given as bytes need scalarFormat ("le", "be" or "montgomery") here, because these points imply none.',
      );
    }
    this.#original = original;
    this.length = isBytes ? original.length / SCALAR_BYTES : original.length;
    this.format = (isBytes && format) || "le";
    this.reduce = reduce;
    this.suffix = suffix;
  }

  /** Copies scalars that were given as bytes, and the list of any others. Whoever calls this wipes the result. */
  take(): Uint8Array {
    this.bytes = new Uint8Array(this.length * SCALAR_BYTES);
    if (this.#original instanceof Uint8Array) this.bytes.set(this.#original);
    else this.#original = [...this.#original];
    return this.bytes;
  }

  /** Converts scalars that were given as `bigint[]`. */
  async convert(order: bigint, signal: AbortSignal): Promise<void> {
    const integers = this.#original;
    if (integers instanceof Uint8Array) return;
    const limit = this.reduce ? 1n << 256n : order;
    const view = viewOf(this.bytes);
    const convert = (start: number, end: number): void => {
      for (let index = start; index < end; index++) {
        const scalar = integers[index];
        if (typeof scalar !== "bigint" || scalar < 0n || scalar >= limit) throw this.#refuse(scalar, index);
        writeInteger(view, SCALAR_BYTES * index, SCALAR_BYTES, scalar);
      }
    };
    await inPieces(this.length, CONVERSION_PIECE, convert, signal);
  }

  /** Scalars are secret, so no message shows one. */
  #refuse(scalar: unknown, index: number): MsmError {
    const subject = `Scalar ${index}${this.suffix}`;
    if (typeof scalar !== "bigint") {
      return new MsmError("BAD_ENCODING", `${subject} must be a bigint, not ${classOf(scalar)}.`, { index });
    }
    const problem =
      scalar < 0n || scalar >> 256n
        ? "is negative or wider than 256 bits. Take it modulo r first."
        : "is not below the group order r. Pass reduce: true to take it modulo r.";
    return new MsmError("SCALAR_OUT_OF_RANGE", `${subject} ${problem}`, { index });
  }
}
