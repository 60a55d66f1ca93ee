/** Arguments as the module takes them, and its answers as callers do. */
import { MsmError } from "../errors.ts";
import { asBytes, type Bytes, classOf, concat, MIB } from "../util/bytes.ts";
import { fromHex, toHex } from "./hex.ts";
import type { CellsAndProofs, KzgData } from "./types.ts";

export const CELLS = 128;
export const SIZES = { blob: 131_072, cell: 2048, commitment: 48, proof: 48, z: 32, y: 32 };

/** Of a batch's blobs or cells, which are copied. */
const MOST_LIST_BYTES = 256 * MIB;

export type Kind = keyof typeof SIZES | "cellIndex";

/** One item of an argument, as errors name it. */
export interface Place {
  name: string;
  index?: number;
}

export function placeIn(kind: Kind, index: number): Place {
  return { name: `${listName(kind)}[${index}]`, index };
}

function listName(kind: Kind): string {
  return kind === "cellIndex" ? "cellIndices" : `${kind}s`;
}

/** A copy of one item. */
export function capture(kind: Kind, given: unknown, place: Place = { name: kind }): Bytes {
  const { name } = place;
  if (kind === "cellIndex") {
    const index = typeof given === "number" || typeof given === "bigint" ? Number(given) : Number.NaN;
    if (Number.isInteger(index) && index >= 0 && index < CELLS) return Uint8Array.of(index);
    throw new MsmError("BAD_INPUT", `${name} must be an integer from 0 to ${CELLS - 1}.`, place);
  }
  const checkLength = (length: number, wanted: number, unit: string): void => {
    if (length !== wanted)
      throw new MsmError("BAD_LENGTH", `${name} has ${length} ${unit}, not ${wanted}.`, place);
  };
  if (typeof given === "string") {
    const digits = /^0x/i.test(given) ? given.slice(2) : given;
    checkLength(digits.length, 2 * SIZES[kind], "hex digits");
    const bytes = fromHex(digits);
    if (!bytes) throw new MsmError("BAD_ENCODING", `${name} is not hexadecimal.`, place);
    return bytes;
  }
  const bytes = asBytes(given);
  if (!bytes) throw new MsmError("BAD_INPUT", `${name} must be bytes or hex, not ${classOf(given)}.`, place);
  checkLength(bytes.length, SIZES[kind], "bytes");
  return bytes.slice();
}

export function lengthOf(kind: Kind, given: unknown): number {
  const name = listName(kind);
  if (!Array.isArray(given))
    throw new MsmError("BAD_INPUT", `${name} must be an array, not ${classOf(given)}.`);
  const [{ length }, most] = [given, MOST_LIST_BYTES / (kind === "blob" ? SIZES.blob : SIZES.cell)];
  if (length <= most) return length;
  throw new MsmError("BAD_LENGTH", `${name} has ${length} items, and the limit is ${most}. Split the batch.`);
}

/** Copies of lists that must be equally long, each with its items one after another. */
export function captureLists(kinds: readonly Kind[], lists: readonly unknown[]): Bytes[] {
  const lengths = kinds.map((kind, i) => lengthOf(kind, lists[i]));
  const odd = lengths.findIndex((length) => length !== lengths[0]);
  if (odd > 0) {
    const [first, other] = [0, odd].map((i) => `${listName(kinds[i])} has ${lengths[i]}`);
    throw new MsmError("BAD_LENGTH", `The lists must be equally long, but ${first} items and ${other}.`);
  }
  return kinds.map((kind, i) => {
    const items: Bytes[] = [];
    for (let index = 0; index < lengths[0]; index++) {
      items.push(capture(kind, (lists[i] as unknown[])[index], placeIn(kind, index)));
    }
    return concat(items);
  });
}

/** An answer of the module, which is read from its start. Items are hex if `given` is, and else own their bytes. */
export class Answer {
  #rest: Uint8Array;
  #isHex: boolean;

  constructor(bytes: Uint8Array, given: unknown) {
    this.#rest = bytes;
    this.#isHex = typeof given === "string";
  }

  take(size = this.#rest.length): KzgData {
    const item = this.#rest.slice(0, size);
    this.#rest = this.#rest.subarray(size);
    return this.#isHex ? toHex(item) : item;
  }

  /** An item for each cell. */
  takeAll(size: number): KzgData[] {
    return Array.from({ length: CELLS }, () => this.take(size));
  }

  takeCellsAndProofs(): CellsAndProofs<KzgData> {
    const [cells, proofs] = [this.takeAll(SIZES.cell), this.takeAll(SIZES.proof)];
    const names = { cells: { value: cells }, proofs: { value: proofs } };
    return Object.defineProperties([cells, proofs], names) as CellsAndProofs<KzgData>;
  }
}
