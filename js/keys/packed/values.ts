/**
 * The coefficients' values, each written once for all the blocks of a key. Its negative comes with it, since
 * circom writes a square as -x times x, and sums of bits make each new value twice the last.
 */
import { readInteger, scalarBytes, writeInteger } from "../../input/bigint.ts";
import { SCALAR_BYTES } from "../../input/scalars.ts";
import { viewOf } from "../../util/bytes.ts";
import { type Cursor, unzigzag, zigzag } from "./cursor.ts";
import { malformed } from "./damage.ts";
import { Dictionary } from "./dictionary.ts";

/** Tokens. Those from `KNOWN` on are steps from the entry that was last used to another. */
const STORED = 0;
const DOUBLED = 1;
const KNOWN = 2;

const MAX_ENTRIES = 2 ** 17;
const WORDS = SCALAR_BYTES / 4;

const integerOf = (value: Uint8Array): bigint => readInteger(viewOf(value), 0, SCALAR_BYTES);

export class ValueEncoder {
  readonly #dictionary = new Dictionary(MAX_ENTRIES, SCALAR_BYTES);
  readonly #order: bigint;
  #entry = 0;
  #newest = 0n;

  constructor(order: bigint) {
    this.#order = order;
  }

  /** The value's token. If that does not tell it, it is added to `stored`. */
  encode(value: Uint8Array, stored: Uint8Array[]): number {
    const known = this.#dictionary.find(value);
    const before = this.#entry;
    this.#entry = known ?? this.#dictionary.add(value);
    if (known !== undefined) return KNOWN + zigzag(known - before);
    const doubled = (2n * this.#newest) % this.#order;
    this.#newest = integerOf(value);
    this.#dictionary.add(scalarBytes(this.#order - this.#newest));
    if (this.#newest === doubled) return DOUBLED;
    stored.push(value);
    return STORED;
  }
}

export class ValueDecoder {
  readonly #entries: Int32Array;
  readonly #order: bigint;
  #size = 0;
  #entry = 0;
  #newest = 0n;

  /** For a key of `total` coefficients. */
  constructor(order: bigint, total: number) {
    this.#order = order;
    this.#entries = new Int32Array(Math.min(2 * total, MAX_ENTRIES) * WORDS);
  }

  /** Writes the token's value to `words` from `at`. */
  decode(token: number, stored: Cursor, words: Int32Array, at: number): void {
    this.#entry = token < KNOWN ? this.#add(token, stored) : this.#entry + unzigzag(token - KNOWN);
    if (this.#entry < 0 || this.#entry >= this.#size) throw malformed();
    const entries = this.#entries;
    for (let i = 0, from = this.#entry * WORDS; i < WORDS; i++) words[at + i] = entries[from + i];
  }

  #add(token: number, stored: Cursor): number {
    this.#newest =
      token === STORED ? integerOf(stored.take(SCALAR_BYTES)) : (2n * this.#newest) % this.#order;
    const number = this.#size % MAX_ENTRIES;
    const view = new DataView(this.#entries.buffer, number * SCALAR_BYTES);
    writeInteger(view, 0, SCALAR_BYTES, this.#newest);
    writeInteger(view, SCALAR_BYTES, SCALAR_BYTES, this.#order - this.#newest);
    this.#size = number + 2;
    return number;
  }
}
