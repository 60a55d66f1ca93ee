/** LZ77 over a range coder. A platform's deflate would not give the same bytes everywhere. */
import type { Cursor } from "./cursor.ts";
import { malformed } from "./damage.ts";
import { MatchFinder } from "./matches.ts";
import { RangeCoder } from "./range-coder.ts";

const LITERAL = 0;
/** Bytes that are kept outside the coder, which would spend time on them for nothing. */
const STORED = 1;
const MATCH = 2;
/** A match at the last one's distance, as where a template differs from its last use in one number. */
const RESUMED = 3;

/** So many bytes without a match are taken for a field element. */
const LEAST_STORED = 24;
const MODELLED_BITS = 6;

/** The symbols of the format, in either direction. */
class Symbols extends RangeCoder {
  #kind = LITERAL;
  #followsMatch = false;
  #difference = 0;
  readonly #kinds = new Int16Array(4 * 4);
  readonly #literals = new Int16Array(2 * 256 * 256);
  /** For distances, then for the lengths of each kind. */
  readonly #numbers = [0, 1, 2, 3].map(() => new Int16Array(33 << MODELLED_BITS));

  kind(kind?: number): number {
    this.#followsMatch = this.#kind >= MATCH;
    this.#kind = this.bits(this.#kinds, 4 * this.#kind, 2, kind);
    return this.#kind;
  }

  /** The byte at `at`. One that breaks a match is often a counter, so it is told by its difference. */
  literal(bytes: Uint8Array, at: number, distance: number): number {
    if (!this.#followsMatch) return this.bits(this.#literals, (at && bytes[at - 1]) << 8, 8, bytes[at]);
    const expected = bytes[at - distance];
    this.#difference = this.bits(this.#literals, (256 + this.#difference) << 8, 8, bytes[at] - expected);
    return expected + this.#difference;
  }

  distance(distance?: number): number {
    return this.#number(this.#numbers[0], distance);
  }

  length(length?: number): number {
    return this.#number(this.#numbers[this.#kind], length);
  }

  /** The place of its highest bit, then the bits below that. */
  #number(odds: Int16Array, value = 1): number {
    const width = this.bits(odds, 32 << MODELLED_BITS, 5, 31 - Math.clz32(value));
    let number = 1;
    for (let i = width - 1; i >= 0; i--) {
      const node = number < 1 << MODELLED_BITS ? number : 0;
      number = 2 * number + this.bit(odds, (width << MODELLED_BITS) + node, (value >> i) & 1);
    }
    return number;
  }
}

export function compress(bytes: Uint8Array): { coded: Uint8Array; stored: Uint8Array[] } {
  const symbols = new Symbols();
  const finder = new MatchFinder(bytes);
  const stored: Uint8Array[] = [];
  let distance = 1;
  let done = 0;
  for (let at = 0; done < bytes.length; ) {
    const match = at < bytes.length ? finder.find(at, distance) : undefined;
    if (!match && at < bytes.length) {
      at++;
      continue;
    }
    if (at - done >= LEAST_STORED) {
      symbols.kind(STORED);
      symbols.length(at - done);
      stored.push(bytes.subarray(done, at));
    } else {
      for (; done < at; done++) {
        symbols.kind(LITERAL);
        symbols.literal(bytes, done, distance);
      }
    }
    if (match) {
      const kind = symbols.kind(match.distance === distance ? RESUMED : MATCH);
      if (kind === MATCH) distance = symbols.distance(match.distance);
      at += symbols.length(match.length);
    }
    done = at;
  }
  return { coded: symbols.finish(), stored };
}

export function expand(coded: Uint8Array, stored: Cursor, size: number): Uint8Array {
  const symbols = new Symbols(coded);
  const bytes = new Uint8Array(size);
  let distance = 1;
  for (let at = 0; at < size; ) {
    const kind = symbols.kind();
    if (kind === MATCH) distance = symbols.distance();
    const end = at + (kind === LITERAL ? 1 : symbols.length());
    if (end > size || (kind >= MATCH && distance > at)) throw malformed();
    if (kind === LITERAL) bytes[at] = symbols.literal(bytes, at, distance);
    else if (kind === STORED) bytes.set(stored.take(end - at), at);
    else for (; at < end; at++) bytes[at] = bytes[at - distance];
    at = end;
  }
  return bytes;
}
