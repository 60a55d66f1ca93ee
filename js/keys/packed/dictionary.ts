import { crc32 } from "../../util/crc32.ts";

/** Numbers the distinct entries of one length, in the order in which they are added. */
export class Dictionary {
  size = 0;
  readonly #entries: Uint8Array;
  /** By checksum. Of two entries that share one, the older is lost and will be written out again. */
  readonly #numbers = new Map<number, number>();

  constructor(capacity: number, entryBytes: number) {
    this.#entries = new Uint8Array(capacity * entryBytes);
  }

  /** The entry's number, or `undefined` after adding it. If there is no room, all others are dropped first. */
  findOrAdd(entry: Uint8Array): number | undefined {
    const key = crc32(entry) | 0;
    const number = this.#numbers.get(key);
    if (number !== undefined && this.#holds(number, entry)) return number;
    if (this.size * entry.length === this.#entries.length) {
      this.#numbers.clear();
      this.size = 0;
    }
    this.#entries.set(entry, this.size * entry.length);
    this.#numbers.set(key, this.size++);
    return undefined;
  }

  #holds(number: number, entry: Uint8Array): boolean {
    const start = number * entry.length;
    for (let i = 0; i < entry.length; i++) if (this.#entries[start + i] !== entry[i]) return false;
    return true;
  }
}
