import { crc32 } from "../../util/crc32.ts";

/** Numbers entries of one length in the order in which they are added, and finds them again. */
export class Dictionary {
  readonly #entries: Uint8Array;
  /** By checksum. Of two entries that share one, the older is lost and will be written out again. */
  readonly #numbers = new Map<number, number>();
  #size = 0;

  constructor(capacity: number, entryBytes: number) {
    this.#entries = new Uint8Array(capacity * entryBytes);
  }

  find(entry: Uint8Array): number | undefined {
    const number = this.#numbers.get(crc32(entry) | 0);
    if (number === undefined) return undefined;
    const start = number * entry.length;
    for (let i = 0; i < entry.length; i++) if (this.#entries[start + i] !== entry[i]) return undefined;
    return number;
  }

  /** If there is no room, all others are dropped first. */
  add(entry: Uint8Array): number {
    if (this.#size * entry.length === this.#entries.length) {
      this.#numbers.clear();
      this.#size = 0;
    }
    this.#entries.set(entry, this.#size * entry.length);
    this.#numbers.set(crc32(entry) | 0, this.#size);
    return this.#size++;
  }
}
