/** An order of byte strings in which gzip, which looks only 32 KiB back, finds most of what they have in common. */

const WINDOW_BYTES = 24_000;
const GRAM_BYTES = 6;
/** Added to each string's count of runs, so that a tiny one does not win by chance. */
const SMOOTHING = 100;
/** A run that is in more of the strings than this is always in the window. */
const MOST_HOLDERS = 40;

/**
 * The hashes of a string's short runs.
 * @param {Uint8Array} bytes
 */
function gramsOf(bytes) {
  const grams = new Set();
  for (let at = 0; at + GRAM_BYTES <= bytes.length; at++) {
    let hash = 0;
    for (let i = 0; i < GRAM_BYTES; i++) hash = Math.imul(hash ^ bytes[at + i], 0x9e3779b1);
    grams.add(hash >>> 2);
  }
  return [...grams];
}

/**
 * Each time, it takes the string of whose shared runs the window holds the largest part.
 * @param {Uint8Array[]} strings
 * @returns {number[]} Their indices.
 */
export function compressibleOrder(strings) {
  /** @type {Map<number, { holders: number[], inWindow: number }>} */
  const table = new Map();
  const gramLists = strings.map((bytes, index) =>
    gramsOf(bytes).map((hash) => {
      const gram = table.get(hash) ?? { holders: [], inWindow: 0 };
      table.set(hash, gram);
      gram.holders.push(index);
      return gram;
    }),
  );
  const shared = gramLists.map((grams) =>
    grams.filter(({ holders }) => holders.length > 1 && holders.length <= MOST_HOLDERS),
  );
  const found = strings.map(() => 0);
  const partFound = (/** @type {number} */ index) => found[index] / (shared[index].length + SMOOTHING);
  const slide = (/** @type {number} */ index, /** @type {1 | -1} */ step) => {
    for (const gram of shared[index]) {
      gram.inWindow += step;
      if (gram.inWindow !== (step > 0 ? 1 : 0)) continue;
      for (const holder of gram.holders) found[holder] += step;
    }
  };

  const [left, order] = [new Set(strings.keys()), /** @type {number[]} */ ([])];
  for (let [oldest, held] = [0, 0]; left.size > 0; ) {
    const best = [...left].reduce((a, b) => (partFound(b) > partFound(a) ? b : a));
    left.delete(best);
    order.push(best);
    slide(best, 1);
    for (held += strings[best].length; held > WINDOW_BYTES && oldest < order.length - 1; oldest++) {
      held -= strings[order[oldest]].length;
      slide(order[oldest], -1);
    }
  }
  return order;
}
