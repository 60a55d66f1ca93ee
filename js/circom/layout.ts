/** Where the position of an input's first signal is in its entry, after the hash of its name. */
const POSITION = 2;
const SMALLEST_TABLE_WORDS = 1024;
const TABLE_STEP_WORDS = 256;
/** The high word of the head of a long value. */
const LONG = 0x8000_0000;

/**
 * How many values of a witness are outputs and inputs of the main component. Those are the signals that follow
 * the constant 1, but the simplifier may have left some inputs out of the witness.
 *
 * A fresh memory has the table of inputs in `words`, then a counter, a flag for each input value, the signal of
 * each value of the witness, a pointer, and the constant 1. Only that constant tells how long the table is.
 * Without inputs nothing marks the end of the outputs, and nothing is secret: then every value counts.
 */
export function countMainSignals(
  words: Uint32Array,
  entryWords: number,
  { inputSize, witnessSize }: { inputSize: number; witnessSize: number },
): number {
  for (let tableEnd = SMALLEST_TABLE_WORDS; tableEnd < words.length; tableEnd += TABLE_STEP_WORDS) {
    const start = tableEnd + 1 + inputSize;
    const one = start + witnessSize + 1;
    if (words[one + 1] !== LONG || words[one + 2] !== 1) continue;
    let firstInput = Infinity;
    for (let at = POSITION; at < tableEnd; at += entryWords)
      firstInput = Math.min(firstInput, words[at] || Infinity);
    const later = words
      .subarray(start, start + witnessSize)
      .findIndex((signal) => signal >= firstInput + inputSize);
    return (later < 0 ? witnessSize : later) - 1;
  }
  return witnessSize - 1;
}
