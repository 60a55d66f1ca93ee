import type { Bytes } from "../util/bytes.ts";

/** Small enough that any prefix of the bases is balanced too, and large enough to copy quickly. */
const RUN = 128;

export interface Range {
  start: number;
  count: number;
}

/** Which shard holds which base: they are dealt out like cards, a run at a time. */
export class Deal {
  readonly shards: number;

  constructor(shards: number) {
    this.shards = shards;
  }

  /** The most that one shard holds of `count` neighbours. */
  largestPart(count: number): number {
    return this.heldBefore(0, count);
  }

  wholeIndex(shard: number, local: number): number {
    return (Math.floor(local / RUN) * this.shards + shard) * RUN + (local % RUN);
  }

  /** A shard's part of a range, in its own indices. */
  localRange(shard: number, { start, count }: Range): Range {
    const first = this.heldBefore(shard, start);
    return { start: first, count: this.heldBefore(shard, start + count) - first };
  }

  /** A fresh copy of a shard's part of `records`, the first of which has index `start`; or only `own` of it. */
  partOf(
    shard: number,
    records: Uint8Array,
    size: number,
    start: number,
    own = this.localRange(shard, { start, count: records.length / size }),
  ): Bytes {
    const part = new Uint8Array(own.count * size);
    this.#forEachRun(shard, own, start, (whole, local, count) => {
      part.set(records.subarray(whole * size, (whole + count) * size), local * size);
    });
    return part;
  }

  /** The inverse of `partOf`, from the parts of all shards. */
  gather(parts: readonly Uint8Array[], size: number, range: Range): Bytes {
    if (this.shards === 1) return parts[0] as Bytes;
    const records = new Uint8Array(range.count * size);
    parts.forEach((part, shard) => {
      this.#forEachRun(shard, this.localRange(shard, range), range.start, (whole, local, count) => {
        records.set(part.subarray(local * size, (local + count) * size), whole * size);
      });
    });
    return records;
  }

  /** How many of the bases before `index` a shard holds. */
  heldBefore(shard: number, index: number): number {
    const round = RUN * this.shards;
    const inLastRound = Math.min(Math.max((index % round) - shard * RUN, 0), RUN);
    return Math.floor(index / round) * RUN + inLastRound;
  }

  /** Visits the stretches of neighbours in some of a shard's part, with their distances from `origin` and from its start. */
  #forEachRun(
    shard: number,
    { start, count }: Range,
    origin: number,
    visit: (whole: number, local: number, count: number) => void,
  ): void {
    for (let done = 0; done < count; ) {
      const room = this.shards === 1 ? count : RUN - ((start + done) % RUN);
      const run = Math.min(room, count - done);
      visit(this.wholeIndex(shard, start + done) - origin, done, run);
      done += run;
    }
  }
}
