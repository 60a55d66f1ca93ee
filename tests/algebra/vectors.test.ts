// Vectors, against BigInt.
import { generatePoints } from "msm-wasm/testing";
import { describe, expect, test } from "vitest";
import { internalsOf } from "../../js/api/internals.ts";
import { expectRefusal, MIB, MODES, outcomeOf } from "../engine/support.ts";
import { encodeScalars } from "../msm/oracle/encode.ts";
import { randomScalars, range } from "../msm/support/random.ts";
import { full } from "../support/environment.ts";
import { evaluate, matrix, power, startForTest } from "./support.ts";

const read = async (vector) => (await vector).read({ output: "bigint" });
const around = (...edges) => edges.flatMap((edge) => [edge - 1, edge, edge + 1]);

/** Four lanes, 512 elements to an inversion, 1,024 to a task, and 8,192 to a chunk between shards. */
const LENGTHS = [0, 1, 2, ...around(4, 8, 512, 1024, 2048)];
const LONG = around(8192, 16384);

/** With zeros, ones and the largest values among them. */
function valuesOf(order, n, seed) {
  const edges = [0n, 1n, order - 1n];
  return randomScalars({ order }, n, seed).map((value, i) => (i % 7 === 3 ? edges[i % 3] : value));
}

async function expectBigIntResults({ fr }, n) {
  const r = fr.order;
  const [xs, ys, [z]] = [valuesOf(r, n, "x"), valuesOf(r, n, "y").toReversed(), valuesOf(r, 1, n)];
  const [x, y] = await Promise.all([fr.vector(xs), fr.vector(ys)]);
  const formulas = { add: (a, b) => a + b, sub: (a, b) => a + r - b, mul: (a, b) => a * b };
  const same = async (vector, expected, name) => {
    const values = await read(vector);
    const wrong = expected.findIndex((value, i) => value % r !== values[i]);
    expect([(await vector).length, values.length, wrong], `${name} of ${n}`).toEqual([
      expected.length,
      expected.length,
      -1,
    ]);
    await (await vector).dispose();
  };
  const scan = (values, first, step) => {
    const states = [first];
    for (const value of values) states.push(step(states.at(-1), value) % r);
    return states.slice(0, -1);
  };

  for (const [name, formula] of Object.entries(formulas)) {
    await same(
      x[name](y),
      xs.map((a, i) => formula(a, ys[i])),
      name,
    );
    await same(
      x[name](z),
      xs.map((a) => formula(a, z)),
      `${name} a constant`,
    );
  }
  await same(
    x.sub(x),
    xs.map(() => 0n),
    "sub itself",
  );
  const inverses = await read(x.invert());
  expect(xs.every((a, i) => (a === 0n ? inverses[i] === 0n : (a * inverses[i]) % r === 1n))).toBe(true);
  for (const factors of [xs, xs.map((a) => a || 5n)]) {
    await same(
      (await fr.vector(factors)).runningProduct(),
      scan(factors, 1n, formulas.mul),
      "runningProduct",
    );
  }
  await same(
    fr.powers(z, n),
    scan(xs, 1n, (before) => before * z),
    "powers",
  );
  await same(x.slice(n >> 2, n - (n >> 3)), xs.slice(n >> 2, n - (n >> 3)), "slice");
  await same(x.resize(n >> 1), xs.slice(0, n >> 1), "resize");
  await same(x.resize(n + 5), [...xs, 0n, 0n, 0n, 0n, 0n], "resize");
  expect(await x.dot(y)).toBe(xs.reduce((sum, a, i) => sum + a * ys[i], 0n) % r);
  for (const at of [z, 0n]) {
    expect(await x.evaluate(at)).toBe(evaluate(xs, at, r));
    const horner = scan(xs.toReversed(), 0n, (sum, term) => sum * at + term);
    await same(x.divideAt(at), horner.slice(1).reverse(), "divideAt");
  }
  await same(x, xs, "the operand");
}

test.each(matrix)("$curve on $backend, $mode, gives BigInt's results", async (options) => {
  const engine = await startForTest(options);
  const isBroad =
    full || (options.curve === "bn254" && options.backend === "fma" && options.mode === "shared");
  for (const n of isBroad ? LENGTHS : [0, 1, 5, 1025]) await expectBigIntResults(engine, n);
  if (full) for (const n of LONG) await expectBigIntResults(engine, n);
});

describe.each(MODES)("%s", (mode) => {
  const start = (options) => startForTest({ mode, ...options });

  test("a vector is read and written in every format, and transformed as bytes are", async () => {
    const { fr } = await start();
    for (const n of [1, 64, 4096]) {
      const values = valuesOf(fr.order, n, "formats");
      for (const scalarFormat of ["le", "be", "montgomery"]) {
        const bytes = encodeScalars({ order: fr.order }, scalarFormat, values);
        const vector = await fr.vector(bytes, { scalarFormat });
        expect(await read(vector)).toEqual(values);
        expect(Buffer.compare(await vector.read({ scalarFormat }), bytes)).toBe(0);
      }
      const vector = await fr.vector(values);
      for (const options of [{}, { inverse: true }, { shift: 7n }, { shift: 7n, inverse: true }]) {
        expect(await read(vector.ntt(options))).toEqual(await fr.ntt(values, options));
      }
      expect(await read(fr.ntt(vector))).toEqual(await fr.ntt(values));
    }
  });

  test("a vector serves wherever scalars do", async () => {
    const { fr, g1, msmAll } = await start({ threads: 3 });
    const format = "arkworks";
    for (const n of [0, 1, 700, 9000]) {
      const [values, points] = [valuesOf(fr.order, n, "msm"), await generatePoints(g1, { n, format })];
      const [vector, bases] = await Promise.all([fr.vector(values), g1.loadBases(points, { format })]);
      const expected = await bases.msm(values);
      expect(await bases.msm(vector)).toEqual(expected);
      expect(await g1.msm(points, vector, { format })).toEqual(expected);
      const [tail, offset] = [await vector.slice(n >> 1), n >> 1];
      expect(
        await msmAll([
          { bases, scalars: vector },
          { bases, scalars: tail, offset },
        ]),
      ).toEqual([expected, await bases.msm(values.slice(offset), { offset })]);
      if (n > 1000) continue;
      expect(await g1.scale(points, vector, { format })).toEqual(await g1.scale(points, values, { format }));
      if (n > 0) expect(await (await bases.precompute({ maxBytes: MIB })).msm(vector)).toEqual(expected);
    }
  });

  test("what does not fit is refused, and the engine goes on", async () => {
    const [{ fr, g1 }, other] = await Promise.all([
      start({ maxMemory: 32 * MIB }),
      startForTest({ mode: "inline" }),
    ]);
    const [x, short, foreign, gone] = await Promise.all([
      fr.vector([1n, 2n, 3n]),
      fr.vector([1n]),
      other.fr.vector([1n, 2n, 3n]),
      fr.vector([1n, 2n, 3n]),
    ]);
    await gone.dispose();
    const bases = await g1.loadBases(await generatePoints(g1, { n: 3, format: "gnark" }), {
      format: "gnark",
    });
    for (const use of [(v) => x.add(v), (v) => x.mul(v), (v) => x.dot(v)]) {
      await expectRefusal(use(short), "BAD_LENGTH", /3 elements, and the other 1/);
      await expectRefusal(use([1n, 2n, 3n]), "BAD_OPTION", /takes a vector/);
    }
    for (const use of [(v) => x.sub(v), (v) => x.dot(v), (v) => bases.msm(v), (v) => fr.ntt(v)]) {
      await expectRefusal(use(foreign), "BAD_OPTION", /another engine/);
      await expectRefusal(use(gone), "DISPOSED");
    }
    await expectRefusal(gone.read(), "DISPOSED");
    await expectRefusal(bases.msm(await x.resize(4)), "BAD_LENGTH");
    await expectRefusal(x.ntt(), "BAD_LENGTH", /power of two/);
    for (const range of [[2, 1], [0, 4], [-1], [0.5]]) await expectRefusal(x.slice(...range), "BAD_LENGTH");
    for (const n of [-1, 1.5, "3", Number.NaN]) await expectRefusal(x.resize(n), "BAD_LENGTH");
    for (const n of [2 ** 20, 2 ** 32, 2 ** 53 - 1]) await expectRefusal(fr.powers(2n, n), "OUT_OF_MEMORY");
    await expectRefusal(x.evaluate(3), "BAD_OPTION", /bigint/);
    await expectRefusal(x.add(fr.order), "SCALAR_OUT_OF_RANGE");
    expect((await expectRefusal(fr.vector([0n, fr.order]), "SCALAR_OUT_OF_RANGE")).index).toBe(1);
    await expectRefusal(fr.vector(new Uint8Array(33)), "BAD_LENGTH");
    expect(await read(x.add(2n * fr.order - 1n, { reduce: true }))).toEqual([0n, 1n, 2n]);
  });

  test("a call outlives the disposal of its operand, and everything is freed in the end", async () => {
    const engine = await start();
    const free = () => internalsOf(engine).pool.all("memoryFree", () => []);
    const use = async () => {
      const x = await engine.fr.powers(3n, 5000);
      const controller = new AbortController();
      const aborted = outcomeOf(x.invert({ signal: controller.signal }));
      controller.abort("enough");
      const [square] = await Promise.all([x.mul(x), x.dispose()]);
      expect([await aborted, await square.evaluate(1n)]).toEqual([
        "enough",
        evaluate(Array(5000).fill(1n), 9n, engine.fr.order),
      ]);
      await square.dispose();
      return free();
    };
    expect(await use()).toEqual(await use());
  });
});

test("without shared memory, vectors spill to other workers, and meet again", async () => {
  const { fr } = await startForTest({ mode: "sharded", threads: 3, maxMemory: 24 * MIB });
  const n = 16385;
  const vectors = [];
  for (const i of range(2, 20)) vectors.push(await fr.powers(BigInt(i), n));
  expect(vectors.length * n * 32).toBeGreaterThan(8 * MIB);
  const [first, last] = [vectors[0], vectors.at(-1)];
  const product = await read(first.mul(last));
  for (const i of [0, 1, ...LONG.slice(0, -1)]) expect(product[i]).toBe(power(38n, BigInt(i), fr.order));
  expect(await last.dot(first)).toBe(product.reduce((sum, value) => sum + value) % fr.order);
});
