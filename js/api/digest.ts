import type { Pool } from "../pool/pool.ts";
import type { Digests } from "../wasm/instance.ts";

/** The checksum of a file and, if asked for, its SHA-256. Both are computed on the first shard. */
export class Digest {
  #pool: Pool;
  #id: number;
  #signal: AbortSignal;
  #isFreed = false;

  constructor(pool: Pool, withSha256: boolean, signal: AbortSignal) {
    this.#pool = pool;
    this.#id = pool.newId();
    this.#signal = signal;
    pool.shards[0].post("createHasher", [this.#id, withSha256]);
  }

  /** Resolves to the digests of all bytes so far. */
  add(bytes: Uint8Array): Promise<Digests> {
    // A read that was under way when its load failed may still deliver.
    if (this.#isFreed) return Promise.reject(new Error("The digest has been freed."));
    return this.#pool.ask("hash", [this.#id, this.#pool.shards[0].lend(bytes)], { signal: this.#signal });
  }

  free(): void {
    if (!this.#isFreed) this.#pool.shards[0].post("freeHasher", [this.#id]);
    this.#isFreed = true;
  }
}
