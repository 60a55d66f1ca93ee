/**
 * A binary arithmetic coder whose odds adapt. It narrows an interval of 32 bits and emits a byte once both
 * ends agree on it, so there is no carry.
 */

/** Odds are the chance of a 1, in units of 2^-12, less this half: a new table is all zeros. */
const HALF = 2048;
const INERTIA = 4;

/** One class codes both ways, so that the two cannot drift apart. */
export class RangeCoder {
  readonly #input: Uint8Array | undefined;
  readonly #output: number[] = [];
  #at = 0;
  // All three are unsigned, and kept in signed words, which engines do not box.
  #low = 0;
  #high = -1;
  #window = 0;

  /** With `input` it decodes, and ignores the values that it is given. */
  constructor(input?: Uint8Array) {
    this.#input = input;
    if (input) while (this.#at < 4) this.#shift();
  }

  bit(odds: Int16Array, context: number, value = 0): number {
    const chance = odds[context] + HALF;
    const middle = (this.#low + Math.imul((this.#high - this.#low) >>> 12, chance)) | 0;
    const bit = this.#input ? +(this.#window >>> 0 <= middle >>> 0) : value;
    if (bit) {
      this.#high = middle;
      odds[context] += (2 * HALF - chance) >> INERTIA;
    } else {
      this.#low = (middle + 1) | 0;
      odds[context] -= chance >> INERTIA;
    }
    while ((this.#low ^ this.#high) >>> 24 === 0) this.#shift();
    return bit;
  }

  /** Highest first, each in the context of those before it. It uses 2^`count` odds from `first`. */
  bits(odds: Int16Array, first: number, count: number, value = 0): number {
    let node = 1;
    for (let i = count - 1; i >= 0; i--) node = 2 * node + this.bit(odds, first + node, (value >> i) & 1);
    return node - (1 << count);
  }

  /** The bytes so far. A decoder reads zeros past them, which stay inside the interval. */
  finish(): Uint8Array {
    return Uint8Array.from([...this.#output, this.#high >>> 24]);
  }

  #shift(): void {
    if (this.#input) this.#window = (this.#window << 8) | (this.#input[this.#at++] ?? 0);
    else this.#output.push(this.#high >>> 24);
    this.#low <<= 8;
    this.#high = (this.#high << 8) | 255;
  }
}
