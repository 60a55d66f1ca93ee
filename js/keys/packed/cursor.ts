/** Bytes in a block, and numbers as LEB128. */
import { malformed } from "./damage.ts";

const MAX_NUMBER_BYTES = 6;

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
    let number = 0;
    for (let i = 0, weight = 1; i < MAX_NUMBER_BYTES && this.#at < this.#bytes.length; i++, weight *= 128) {
      const byte = this.#bytes[this.#at++];
      number += (byte & 127) * weight;
      if (byte < 128) return number;
    }
    throw malformed();
  }
}
