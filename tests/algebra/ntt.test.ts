import { buildBls12381, buildBn128 } from "ffjavascript";
import { generateScalars, lastTasks } from "msm-wasm/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { valuesOf } from "../circuits/index.ts";
import { expectRefusal, interceptMemories, MIB, MODES, outcomeOf } from "../engine/support.ts";
import { isBuilt } from "../support/builds.ts";
import { full } from "../support/environment.ts";
import { evaluate, matrix, power, start, startForTest } from "./support.ts";

const bytesOf = (values) =>
  new Uint8Array(
    Buffer.concat(values.map((value) => Buffer.from(value.toString(16).padStart(64, "0"), "hex").reverse())),
  );
const areEqual = (a, b) => Buffer.compare(a, b) === 0;

/** Every value up to a length of 32, and about 32 of any more. */
async function expectPlainEvaluation({ fr, g1 }, n, options = {}) {
  const scalars = await generateScalars(g1, { n, seed: n });
  const { shift = 1n, root = fr.root(n) } = options;
  const output = await fr.ntt(scalars, options);
  const [coefficients, values] = [scalars, output].map(valuesOf);
  for (let i = 0; i < n; i += (n >> 5) | 1) {
    expect(values[i], `${i} of ${n}`).toBe(
      evaluate(coefficients, shift * power(root, BigInt(i), fr.order), fr.order),
    );
  }
  expect(areEqual(await fr.ntt(output, { ...options, inverse: true }), scalars)).toBe(true);
}

test.each(matrix)("$curve on $backend, $mode, matches plain evaluation", async (options) => {
  const engine = await startForTest(options);
  const { order } = engine.fr;
  // At 2^12, a level has blocks longer than a task, and workers without shared memory share the vector.
  const lengths = full || options.curve === "bn254" ? [0, 1, 2, 3, 4, 5, 6, 7, 10, 12] : [1, 6];
  for (const n of lengths.map((bits) => 2 ** bits).filter((n) => (order - 1n) % BigInt(n) === 0n)) {
    await expectPlainEvaluation(engine, n);
    await expectPlainEvaluation(engine, n, { shift: order - 7n, root: power(engine.fr.root(n), 3n, order) });
  }
});

test.each([
  ["bn254", buildBn128],
  ["bls12-381", buildBls12381],
])("%s matches ffjavascript, given its root", async (curve, build) => {
  const [{ fr, g1 }, { Fr }] = await Promise.all([startForTest({ curve }), build(true)]);
  for (const bits of [6, full ? 16 : 11]) {
    const values = await generateScalars(g1, { n: 2 ** bits });
    const options = { root: Fr.toObject(Fr.w[bits]), scalarFormat: "montgomery" };
    expect(options.root === fr.root(2 ** bits)).toBe(curve === "bn254");
    expect(areEqual(await fr.ntt(values, options), await Fr.fft(values.slice()))).toBe(true);
    expect(areEqual(await fr.ntt(values, { ...options, inverse: true }), await Fr.ifft(values.slice()))).toBe(
      true,
    );
  }
});

// TWO_ADIC_ROOT_OF_UNITY in arkworks 0.6.
test.each(
  [
    ["bn254", 28, 19103219067921713944291392827692070036145651957329286315305642004821462161904n],
    ["bls12-381", 32, 10238227357739495823651030575849232062558860180284477541189508159991286009131n],
    ["bls12-377", 47, 8065159656716812877374967518403273466521432693661810619979959746626482506078n],
    ["pallas", 32, 20761624379169977859705911634190121761503565370703356079647768903521299517535n],
    ["vesta", 32, 19814229590243028906643993866117402072516588566294623396325693409366934201135n],
  ].filter(([curve]) => isBuilt({ curve })),
)("the default roots of %s are arkworks'", async (curve, bits, root) => {
  const { fr } = await startForTest({ curve, threads: 1 });
  expect(fr.root(2 ** bits)).toBe(root);
  expect(() => fr.root(2 ** (bits + 1))).toThrow(`at most ${2 ** bits} (2^${bits})`);
});

describe.each(MODES)("%s", (mode) => {
  let engine;
  let fr;
  beforeAll(async () => {
    engine = await start({ mode });
    ({ fr } = engine);
  });
  afterAll(() => engine.dispose());

  test("every kind and format of values gives the same result, in its own form", async () => {
    const integers = [0n, 1n, fr.order - 1n, ...valuesOf(await generateScalars(engine.g1, { n: 29 }))];
    const expected = integers.map((_, i) =>
      evaluate(integers, power(fr.root(32), BigInt(i), fr.order), fr.order),
    );
    expect(await fr.ntt(integers)).toEqual(expected);
    expect(
      await fr.ntt(
        integers.map((value) => value + fr.order),
        { reduce: true },
      ),
    ).toEqual(expected);
    const formats = {
      le: bytesOf,
      be: (values) => bytesOf(values.toReversed()).reverse(),
      montgomery: (values) => bytesOf(values.map((value) => (value << 256n) % fr.order)),
    };
    for (const [scalarFormat, encode] of Object.entries(formats)) {
      const given = encode(integers);
      expect(await fr.ntt(given, { scalarFormat })).toEqual(encode(expected));
      expect(given).toEqual(encode(integers));
    }
  });

  test("nttAll gives what ntt gives of each vector, on all workers", async () => {
    const vectors = await Promise.all(
      [4096, 1, 4096, 64].map((n, seed) => generateScalars(engine.g1, { n, seed })),
    );
    vectors[3] = valuesOf(vectors[3]);
    const options = { shift: 5n, inverse: true };
    const workers = () => new Set(lastTasks(engine).map(({ shard }) => shard)).size;
    const all = await fr.nttAll(vectors, options);
    expect(workers()).toBe(mode === "sharded" ? 2 : 1);
    for (const i of [3, 2, 1, 0]) expect(String(await fr.ntt(vectors[i], options))).toBe(String(all[i]));
    expect(lastTasks(engine)).toHaveLength(mode === "sharded" ? 2 : 1);
    expect(await fr.nttAll([])).toEqual([]);
  });

  test("bad lengths, values and options are refused", async () => {
    const ones = (n) => Array(n).fill(1n);
    for (const n of [0, 3, 63, 65])
      await expectRefusal(fr.ntt(ones(n)), "BAD_LENGTH", new RegExp(`2\\^28.*not ${n}`));
    await expectRefusal(fr.ntt(new Uint8Array(33)), "BAD_LENGTH", /33 bytes/);
    const tooLarge = bytesOf(ones(8192).with(5000, fr.order).with(7000, fr.order));
    const error = await expectRefusal(
      fr.nttAll([ones(2), tooLarge]),
      "SCALAR_OUT_OF_RANGE",
      /5000 of vector 1/,
    );
    expect(error.index).toBe(5000);
    expect((await expectRefusal(fr.ntt([1n, 2]), "BAD_ENCODING")).index).toBe(1);
    const roots = [1n, fr.root(4), fr.root(16), fr.root(8) + fr.order].map((root) => ({ root }));
    for (const options of [
      ...roots,
      { shift: 0n },
      { shift: fr.order },
      { shift: 2 },
      { offset: 1 },
      { invert: true },
    ]) {
      await expectRefusal(fr.ntt(ones(8), options), "BAD_OPTION");
    }
    expect(await fr.ntt(ones(2))).toEqual([2n, 0n]);
  });
});

test("an abort stops a transform and wipes its values, and one that does not fit is refused", async () => {
  const memories = interceptMemories();
  const { fr, memoryUsed } = await startForTest({ mode: "inline", maxMemory: 32 * MIB });
  const values = new Uint8Array(32 << 18).map((_, i) => (i % 32 === 31 ? 0 : (i % 32) + 101));
  const isInWasm = () => Buffer.from(memories[0].buffer).includes(values.subarray(0, 32));
  const controller = new AbortController();
  const onProgress = (fraction) => fraction > 0 && controller.abort(isInWasm());
  expect(await outcomeOf(fr.ntt(values, { signal: controller.signal, onProgress }))).toBe(true);
  await memoryUsed();
  expect(isInWasm()).toBe(false);
  const { needed } = await expectRefusal(fr.ntt(new Uint8Array(32 << 19)), "OUT_OF_MEMORY");
  expect(needed).toBeGreaterThan(80 << 19);
  expect(await fr.ntt([1n, 1n])).toEqual([2n, 0n]);
});
