/** Bytes in a block, and numbers as LEB128. */
import { malformed } from "./damage.ts";

const MAX_NUMBER_BYTES = 6;

/** 0, -1, 1, -2 and so on as 0, 1, 2, 3. Steps wrap at 2^32. */
export const zigzag = (step: number): number => ((step << 1) ^ (step >> 31)) >>> 0;
export const unzigzag = (number: number): number => (number >>> 1) ^ -(number & 1);

export function pushNumber(bytes: number[], number: number): void {
  let rest = number;
  for (; rest >= 128; rest = Math.floor(rest / 128)) bytes.push(128 + (rest % 128));
  bytes.push(rest);
}

export class Cursor {
  readonly #bytes: Uint8Array;
  #at = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  take(count: number): Uint8Array {
    if (this.#at + count > this.#bytes.length) throw malformed();
    this.#at += count;
    return this.#bytes.subarray(this.#at - count, this.#at);
  }

  number(): number {
    // Most have one byte, and this much is inlined.
    return this.#bytes[this.#at] < 128 ? this.#bytes[this.#at++] : this.#longNumber();
  }

  #longNumber(): number {
    let number = 0;
    for (let i = 0, weight = 1; i < MAX_NUMBER_BYTES && this.#at < this.#bytes.length; i++, weight *= 128) {
      const byte = this.#bytes[this.#at++];
      number += (byte & 127) * weight;
      if (byte < 128) return number;
    }
    throw malformed();
  }
}
