// Nothing that depends on a secret stays in wasm, in whatever form the arithmetic gave it.
import { createEngine } from "msm-wasm/bn254";
import { generatePoints, stopWiping } from "msm-wasm/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { circuit } from "../circuits/index.ts";
import { startProver } from "../groth16/support.ts";
import { full } from "../support/environment.ts";
import { interceptMemories, PATIENT } from "./support.ts";

const STACK_BYTES = 256 * 1024;
const SECRETS = [3n ** 150n, 5n ** 100n];
/** The order in which they are used. It has no period, because the allocator's state can fall into one. */
const TURNS = [1, 0, 0, 1, 1, 0, 1, 0, 0, 0, 1, 1, 1, 0];
let searches = 0n;
/** A search finds nothing if the buffers move during it, as they may when threads race. */
const UNTIL_FOUND = { timeout: 120_000 };
const format = "arkworks";

/** Each word that is too large to be an address, a count or a mask, with the places that hold it. */
function wordsIn({ buffer }) {
  const places = new Map();
  new Uint32Array(buffer).forEach((word, i) => {
    if (word < buffer.byteLength || word > 2 ** 32 - 2 ** 16) return;
    if (!places.has(word)) places.set(word, []);
    places.get(word).push(4 * i);
  });
  return places;
}

/** The places of the words that one secret leaves behind every time, and another never does. */
async function tracesOf(use, owner, memory) {
  // New secrets each time, since what an earlier search left in a gap of the heap would hide their traces.
  const factor = ++searches;
  async function after(secret) {
    await use(SECRETS[secret] * factor);
    await owner.memoryUsed();
    return wordsIn(memory);
  }
  let places = await after(0);
  let words = [...places.keys()];
  // A few words can seem so by chance: a task's time, or the allocator's links and bitmaps. Those do not last.
  for (const [turn, secret] of TURNS.entries()) {
    if (words.length === 0 || (turn >= 2 && words.length >= 64)) break;
    const found = await after(secret);
    words = words.filter((word) => found.has(word) === (secret === 0));
    if (secret === 0) places = found;
  }
  return words.flatMap((word) => places.get(word));
}

/** Every element is the secret, so that a thread leaves the same traces whichever tasks it took. */
const filled = (secret, n) => Array(n).fill(secret);

const USES = {
  msm:
    ({ g1 }, points) =>
    (secret) =>
      g1.msm(points, filled(secret, 256), { format, validate: "none" }),
  scale:
    ({ g1 }, points) =>
    (secret) =>
      g1.scale(points, filled(secret, 256), { format, validate: "none" }),
  multiples:
    ({ g1 }, points) =>
    (secret) =>
      g1.multiples(points.subarray(0, 64), filled(secret, 256), { format }),
  ntt:
    ({ fr }) =>
    (secret) =>
      fr.ntt(filled(secret, 8192), { shift: 5n }),
  vectors:
    ({ fr }) =>
    async (secret) => {
      await using vector = await fr.vector(filled(secret, 2 ** 15));
      await using inverses = await vector.invert();
      await using squares = await inverses.mul(inverses);
      await squares.dot(vector);
    },
};

async function start(mode) {
  const memories = interceptMemories();
  const engine = await createEngine({ mode, threads: 3, ...PATIENT });
  onTestFinished(() => engine.dispose());
  return { engine, memory: memories[0], points: await generatePoints(engine.g1, { n: 256, format }) };
}

describe.each(full ? ["shared", "inline"] : ["shared"])("%s", (mode) => {
  test.each(Object.keys(USES))("%s leaves traces only if wiping is off", async (name) => {
    const { engine, memory, points } = await start(mode);
    const traces = () => tracesOf(USES[name](engine, points), engine, memory);
    expect(await traces()).toEqual([]);
    await stopWiping(engine, "heap");
    await expect.poll(traces, UNTIL_FOUND).not.toEqual([]);
  });

  test("and so does a proof", async () => {
    const memories = interceptMemories();
    const { zkey, wasm, input } = circuit("chain");
    const prover = await startProver(zkey, { mode });
    const maker = await startProver(zkey, { circuit: wasm, mode: "sharded" });
    const prove = async (salt) =>
      prover.prove(await maker.witness({ ...input, secret: [1, 2, salt] }), { check: false });
    expect(await tracesOf(prove, prover, memories[0])).toEqual([]);
    await stopWiping(prover, "heap");
    await expect.poll(() => tracesOf(prove, prover, memories[0]), UNTIL_FOUND).not.toEqual([]);
  });
});

test("every thread's stack has traces if it is not wiped, and none if it is", async () => {
  const stacksWithTraces = async ({ engine, memory }) => {
    const places = (await tracesOf(USES.vectors(engine), engine, memory)).sort((a, b) => a - b);
    return places.filter((place, i) => i === 0 || place - places[i - 1] > STACK_BYTES / 2).length;
  };
  const [wiping, sparing] = [await start("shared"), await start("shared")];
  await stopWiping(sparing.engine, "stacks");
  // On a busy machine, a thread may take no task for a while.
  for (let found = 0; found < 3; found = await stacksWithTraces(sparing)) {
    expect(await stacksWithTraces(wiping)).toBe(0);
  }
});
