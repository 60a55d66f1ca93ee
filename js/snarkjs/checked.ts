import type { GroupName, Validation } from "../types.ts";
import { MIB } from "../util/bytes.ts";

/** Enough for the sections of a dozen keys. */
const MOST_LISTS = 64;
/** `crypto.subtle` copies what it hashes. */
const PIECE_BYTES = 4 * MIB;

/** Lists of points that passed the subgroup check. snarkjs reads a key anew for each proof, and a hash costs less. */
export class CheckedPoints {
  /** The one that was used longest ago is first. */
  readonly #passed = new Set<string>();

  /** Calls `use` with the validation that these points still need. */
  async run<T>(group: GroupName, points: Uint8Array, use: (validate: Validation) => Promise<T>): Promise<T> {
    // An insecure page has no `crypto.subtle`, and shared memory cannot be hashed.
    const name = await nameOf(group, points).catch(() => undefined);
    if (!name) return use("subgroup");
    const result = await use(this.#passed.has(name) ? "none" : "subgroup");
    this.#passed.delete(name);
    this.#passed.add(name);
    const [oldest] = this.#passed;
    if (this.#passed.size > MOST_LISTS) this.#passed.delete(oldest);
    return result;
  }
}

async function nameOf(group: GroupName, points: Uint8Array): Promise<string> {
  let name: string = group;
  for (let start = 0; start < points.length; start += PIECE_BYTES) {
    const piece = points.subarray(start, start + PIECE_BYTES) as Uint8Array<ArrayBuffer>;
    name += ` ${new Uint32Array(await crypto.subtle.digest("SHA-256", piece))}`;
  }
  return name;
}
