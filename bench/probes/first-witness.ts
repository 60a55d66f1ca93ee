import { circuitOf, digestOf } from "../scenario/circuits.ts";
import { download } from "../scenario/host.ts";
import { type Package, packedEntry } from "../scenario/packages.ts";

/** Where a BN254 key of snarkjs's has its header, and within that its three sizes. */
const HEADER = { start: 40, end: 700, sizes: 72 };
const PIECE = new Uint8Array(2 ** 20);
/** How long the prover gets to fall idle after the key's last byte, and to ask for that byte. */
const [SETTLE_MS, PATIENCE_MS] = [250, 5000];

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
const words = (...values: number[]) => new Uint8Array(Uint32Array.from(values).buffer);

/** A prover needs a key of its circuit's size. This one has a real key's header, no constraints, and only zeros. */
function* blankKey(real: Uint8Array, nVars: number): Generator<Uint8Array> {
  const head = real.slice(0, HEADER.end);
  head.set(words(nVars, 0, 2), HEADER.start + HEADER.sizes);
  yield head;
  for (const [i, size] of [64, 4, 64 * nVars, 64 * nVars, 128 * nVars, 64 * (nVars - 1), 128, 68].entries()) {
    yield words(3 + i, size, 0);
    for (let left = size; left > 0; left -= PIECE.length) yield PIECE.subarray(0, left);
  }
}

/** From a module's bytes to its first witness. They are held back until the key has loaded, which is not timed. */
export default async function firstWitness(given: { build: Package; id: string; witnessSize: number }) {
  type Entry = typeof import("msm-wasm/groth16");
  const { createProver } = await (given.build === "ours"
    ? import("msm-wasm/groth16")
    : packedEntry<Entry>("groth16"));
  const { bytes, input } = await circuitOf(given.id);
  const keyRead = Promise.withResolvers<void>();
  let start = 0;
  async function* key() {
    const pieces = [...blankKey(await download("/data/zkey-semaphore"), given.witnessSize)];
    yield* pieces.slice(0, -1);
    keyRead.resolve();
    yield* pieces.slice(-1);
  }
  async function* circuit() {
    await Promise.race([keyRead.promise, sleep(PATIENCE_MS)]);
    await sleep(SETTLE_MS);
    start = performance.now();
    yield bytes;
  }
  const prover = await createProver(key(), { circuit: circuit() });
  const file = await prover.witness(input);
  const ms = performance.now() - start;
  await prover.dispose();
  return { ms, digest: await digestOf(file.subarray(-32 * given.witnessSize)) };
}
