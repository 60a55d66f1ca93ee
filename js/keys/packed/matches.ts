/** The writer's search for bytes that have come before. The format does not depend on it. */
import { viewOf } from "../../util/bytes.ts";

const HASH_BITS = 16;
const GOLDEN_RATIO = 0x9e3779b1;
/** It bounds the work for a byte. */
const CANDIDATES = 16;
/** A shorter match costs more than its bytes. So many are hashed. */
const LEAST_NEW = 6;
const LEAST_RESUMED = 3;
const WORD = 4;

export interface Match {
  length: number;
  distance: number;
}

export class MatchFinder {
  readonly #bytes: Uint8Array;
  /** For each place, the one before it with the same hash, or -1. */
  readonly #earlier: Int32Array;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
    this.#earlier = new Int32Array(bytes.length).fill(-1);
    const latest = new Int32Array(1 << HASH_BITS).fill(-1);
    const view = viewOf(bytes);
    for (let at = 0; at + LEAST_NEW <= bytes.length; at++) {
      const mixed = Math.imul(view.getInt32(at), GOLDEN_RATIO) + view.getUint16(at + WORD);
      const hash = Math.imul(mixed, GOLDEN_RATIO) >>> (32 - HASH_BITS);
      this.#earlier[at] = latest[hash];
      latest[hash] = at;
    }
  }

  /** The match to take at `at`, if any. Naming `lastDistance` again is almost free. */
  find(at: number, lastDistance: number): Match | undefined {
    const resumed = this.#length(at, lastDistance);
    const best = this.#longest(at);
    const rival = Math.max(resumed, this.#length(at + 1, lastDistance)) + 2;
    if (best.length >= LEAST_NEW && best.length > rival) return best;
    if (resumed >= LEAST_RESUMED) return { length: resumed, distance: lastDistance };
    // Most of a witness module is often its list of signals: words that differ in their lowest byte.
    const isList = this.#length(at, WORD) === WORD - 1 && this.#length(at + WORD, WORD) === WORD - 1;
    return isList ? { length: WORD - 1, distance: WORD } : undefined;
  }

  #length(at: number, distance: number): number {
    const bytes = this.#bytes;
    let end = at;
    while (distance <= at && end < bytes.length && bytes[end] === bytes[end - distance]) end++;
    return end - at;
  }

  #longest(at: number): Match {
    let best = { length: 0, distance: 0 };
    for (let i = 0, from = this.#earlier[at]; i < CANDIDATES && from >= 0; i++, from = this.#earlier[from]) {
      if (this.#bytes[from + best.length] !== this.#bytes[at + best.length]) continue;
      const length = this.#length(at, at - from);
      if (length > best.length) best = { length, distance: at - from };
    }
    return best;
  }
}
