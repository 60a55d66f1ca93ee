import { concat } from "../util/bytes.ts";

/**
 * 64 bits that tell two files apart, however they were cut into pieces, at a small part of SHA-256's cost.
 * They need not withstand a server, which could as well send the joined file.
 */
export class Fingerprint {
  #lanes = [1, 2];
  #length = 0;
  /** What is short of a word. */
  #rest = new Uint8Array();

  add(piece: Uint8Array): void {
    const isAligned = this.#rest.length === 0 && piece.byteOffset % 4 === 0;
    const bytes = isAligned ? piece : concat([this.#rest, piece]);
    const words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >>> 2);
    let [a, b] = this.#lanes;
    for (let i = 0; i < words.length; i++) {
      // The multipliers and shifts of MurmurHash3's finalizer. Each step is a bijection.
      a = Math.imul(a ^ words[i], 0x85ebca6b);
      b = Math.imul(b + words[i], 0xc2b2ae35);
      a ^= a >>> 13;
      b ^= b >>> 16;
    }
    this.#lanes = [a, b];
    this.#length += piece.length;
    this.#rest = Uint8Array.from(bytes.subarray(words.byteLength));
  }

  get value(): string {
    return [this.#length, ...this.#lanes, ...this.#rest].join();
  }
}
