const BLOCK_WORDS = 8192;

/** The first byte, and the one after the last. */
export type Range = [start: number, end: number];

/**
 * Remembers what a memory holds, and returns what puts that back. Most of a circuit's memory is zero, and
 * much of it stays so: such blocks are neither kept nor written, so the system need not provide them.
 * `blank` is known to be zero now, and is not read.
 */
export function snapshot(memory: WebAssembly.Memory, blank: Range = [0, 0]): () => void {
  const kept = new Map<number, Int32Array>();
  forEachBlockInUse(memory, blank, (block, start) => kept.set(start, block.slice()));
  return () => {
    forEachBlockInUse(memory, [0, 0], (block) => block.fill(0));
    const words = new Int32Array(memory.buffer);
    for (const [start, block] of kept) words.set(block, start);
  };
}

function forEachBlockInUse(
  memory: WebAssembly.Memory,
  [skipFrom, skipTo]: Range,
  visit: (block: Int32Array, start: number) => void,
): void {
  const words = new Int32Array(memory.buffer);
  for (let start = 0; start < words.length; start += BLOCK_WORDS) {
    const end = start + BLOCK_WORDS;
    if (4 * start >= skipFrom && 4 * end <= skipTo) continue;
    let at = start;
    while (at < end && words[at] === 0) at++;
    if (at < end) visit(words.subarray(start, end), start);
  }
}
