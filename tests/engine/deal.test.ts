import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Deal } from "../../js/pool/deal.ts";
import { range } from "../msm/support/random.ts";

const cases = fc.record({ shards: fc.integer({ min: 1, max: 9 }), start: fc.nat(3000), count: fc.nat(3000) });

test("dealing a range agrees with handing out blocks of 128 in turn, and gathering undoes it", () => {
  const property = ({ shards, start, count }) => {
    const deal = new Deal(shards);
    const indices = range(start, start + count);
    const records = new Uint8Array(Uint16Array.from(indices).buffer);
    const parts = range(0, shards).map((shard) => deal.partOf(shard, records, 2, start));
    for (const [shard, part] of parts.entries()) {
      const isHeld = (index) => (index >> 7) % shards === shard;
      const held = indices.filter(isHeld);
      const before = range(0, start).filter(isHeld).length;
      expect([...new Uint16Array(part.buffer)].join()).toBe(held.join());
      expect(deal.localRange(shard, { start, count })).toEqual({ start: before, count: held.length });
      expect(held.map((_, i) => deal.wholeIndex(shard, before + i)).join()).toBe(held.join());
    }
    expect(deal.gather(parts, 2, { start, count }).join()).toBe(records.join());
  };
  fc.assert(fc.property(cases, property), { seed: 1, numRuns: 200 });
});
