const BLOCK_WORDS = 1024;

/**
 * Remembers what a memory holds, and returns what puts that back. Most of a circuit's memory is zero, and
 * much of it stays so: such blocks are neither kept nor written, so the system need not provide them.
 */
export function snapshot(memory: WebAssembly.Memory): () => void {
  const kept = new Map<number, Int32Array>();
  forEachBlockInUse(memory, (block, start) => kept.set(start, block.slice()));
  return () => {
    forEachBlockInUse(memory, (block) => block.fill(0));
    const words = new Int32Array(memory.buffer);
    for (const [start, block] of kept) words.set(block, start);
  };
}

function forEachBlockInUse(
  memory: WebAssembly.Memory,
  visit: (block: Int32Array, start: number) => void,
): void {
  const words = new Int32Array(memory.buffer);
  for (let at = 0; at < words.length; at++) {
    if (words[at] === 0) continue;
    const start = at - (at % BLOCK_WORDS);
    visit(words.subarray(start, start + BLOCK_WORDS), start);
    at = start + BLOCK_WORDS - 1;
  }
}
