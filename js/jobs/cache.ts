import type { Pool } from "../pool/pool.ts";

/** Wasm objects that make work on another object faster, and that can be made again. */
export interface Cached {
  ids: readonly number[];
  /** On each shard. */
  bytes: readonly number[];
}

/** The memory that jobs are not using, lent out until one needs it. */
export class Cache {
  #pool: Pool;
  /** For each shard. */
  #budget: number;
  /** Nothing is cached unless this much stays free, for working memory and for the gaps in a heap. */
  #margin: number;
  #entries = new Map<number, Cached>();

  constructor(pool: Pool, budget = pool.info.maxMemory / 4) {
    this.#pool = pool;
    this.#budget = budget / pool.shards.length;
    this.#margin = pool.info.maxMemory / pool.shards.length / 4;
  }

  get isEmpty(): boolean {
    return this.#entries.size === 0;
  }

  /** On each shard. */
  get bytes(): number[] {
    const entries = [...this.#entries.values()];
    return this.#pool.shards.map((_, shard) => entries.reduce((sum, { bytes }) => sum + bytes[shard], 0));
  }

  get(owner: number): Cached | undefined {
    return this.#entries.get(owner);
  }

  /** The bytes that a new entry may take on each shard. */
  async room(signal: AbortSignal): Promise<number[]> {
    const free = await this.#pool.all("memoryFree", () => [], { signal });
    return this.bytes.map((cached, shard) => Math.min(this.#budget - cached, free[shard] - this.#margin));
  }

  set(owner: number, entry: Cached): void {
    this.drop(owner);
    this.#entries.set(owner, entry);
  }

  drop(owner: number): void {
    for (const id of this.#entries.get(owner)?.ids ?? []) this.#pool.free(id);
    this.#entries.delete(owner);
  }

  clear(): void {
    for (const owner of this.#entries.keys()) this.drop(owner);
  }

  /** Drops entries, oldest first, until each shard can spare `bytes`. */
  async makeRoom(bytes: number, signal: AbortSignal): Promise<void> {
    if (this.isEmpty) return;
    let free = await this.#pool.all("memoryFree", () => [], { signal });
    for (const [owner, entry] of this.#entries) {
      if (Math.min(...free) >= bytes + this.#margin) return;
      this.drop(owner);
      free = free.map((before, shard) => before + entry.bytes[shard]);
    }
  }
}
