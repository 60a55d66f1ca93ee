import { MsmError } from "../errors.ts";
import type { Layout } from "../pool/layout.ts";
import type { ScalarFormat } from "../types.ts";
import { asBytes, classOf, viewOf, wipe } from "../util/bytes.ts";
import { inPieces } from "../util/pace.ts";
import type { ScalarInput } from "../wasm/surface.ts";
import { CONVERSION_PIECE, writeInteger } from "./bigint.ts";
import { COUNT_BYTES, countAgrees } from "./count.ts";

export const SCALAR_BYTES = 32;

export interface ScalarSettings {
  format: ScalarFormat | undefined;
  reduce: boolean;
  /** The base that the first scalar meets. */
  offset: number;
  /** Names the job in messages, where there are several. */
  suffix: string;
}

/** The caller's scalars, checked for their shape alone. */
export function viewScalars(scalars: unknown, suffix = ""): Uint8Array | readonly unknown[] {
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

export function countScalars(scalars: Uint8Array | readonly unknown[]): number {
  return scalars instanceof Uint8Array ? scalars.length / SCALAR_BYTES : scalars.length;
}

/** Our own copy of a call's scalars, dealt out to the shards. Bytes are copied on construction. */
export class ScalarCopy {
  readonly settings: ScalarSettings;
  #layout: Layout;
  #integers: readonly unknown[] | undefined;
  #parts: Uint8Array[];

  constructor(scalars: Uint8Array | readonly unknown[], settings: ScalarSettings, layout: Layout) {
    this.settings = settings;
    this.#layout = layout;
    const isBytes = scalars instanceof Uint8Array;
    if (isBytes && !settings.format && scalars.length > 0) {
      throw new MsmError(
        "BAD_OPTION",
        'Scalars given as bytes need scalarFormat ("le", "be" or "montgomery") here, because these points imply none.',
      );
    }
    this.#integers = isBytes ? undefined : scalars;
    const range = { start: settings.offset, count: countScalars(scalars) };
    this.#parts = Array.from({ length: layout.shards }, (_, shard) =>
      isBytes
        ? layout.deal(shard, scalars, SCALAR_BYTES, settings.offset)
        : new Uint8Array(layout.localRange(shard, range).count * SCALAR_BYTES),
    );
  }

  /** Converts scalars that were given as `bigint[]`. */
  async prepare(order: bigint, signal: AbortSignal): Promise<void> {
    const integers = this.#integers;
    if (!integers) return;
    const limit = this.settings.reduce ? 1n << 256n : order;
    const views = this.#parts.map(viewOf);
    const filled = views.map(() => 0);
    const convert = (start: number, end: number): void => {
      for (let index = start; index < end; index++) {
        const scalar = integers[index];
        if (typeof scalar !== "bigint" || scalar < 0n || scalar >= limit) throw this.#refuse(scalar, index);
        const shard = this.#layout.shardOf(this.settings.offset + index);
        writeInteger(views[shard], SCALAR_BYTES * filled[shard]++, SCALAR_BYTES, scalar);
      }
    };
    await inPieces(integers.length, CONVERSION_PIECE, convert, signal);
  }

  inputFor(shard: number): ScalarInput {
    const { format, reduce } = this.settings;
    return { bytes: this.#parts[shard], format: (!this.#integers && format) || "le", reduce };
  }

  wipe(): void {
    this.#parts.forEach(wipe);
  }

  /** Scalars are secret, so no message shows one. */
  #refuse(scalar: unknown, index: number): MsmError {
    const subject = `Scalar ${index}${this.settings.suffix}`;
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
