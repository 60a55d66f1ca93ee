// The calls that the released README and docs/api.md show.
// Usage: node released-calls.mjs ZKEY WTNS
import assert from "node:assert/strict";
import { clearCache, detectFeatures, MsmError } from "msm-wasm";
import { createEngine } from "msm-wasm/bls12-377";
import { accelerate } from "msm-wasm/snarkjs";
import { expectedSum, generateInstance } from "msm-wasm/testing";
import * as snarkjs from "snarkjs";

const same = assert.deepEqual;
async function refused(call, details) {
  await assert.rejects(call, MsmError);
  await assert.rejects(call, details);
}
const hasKeys = (object, names) =>
  same(
    names.split(" ").filter((name) => !(name in object)),
    [],
  );

hasKeys(await detectFeatures(), "simd fma sharedMemory workers cores");
await clearCache();

const located = [];
const engine = await createEngine({
  ...{ threads: 2, mode: "sharded", backend: "simd", maxMemory: 2 ** 28, timeoutMs: 120_000 },
  signal: new AbortController().signal,
  workerUrl: new URL(import.meta.resolve("msm-wasm/worker.js")),
  locateWasm(file) {
    located.push(file);
    return new URL(import.meta.resolve(`msm-wasm/wasm/${file}`));
  },
});
same(located, ["bls12-377.simd.unshared.wasm"]);
assert.partialDeepStrictEqual(engine.info, {
  curve: "bls12-377",
  backend: "simd",
  mode: "sharded",
  threads: 2,
  maxMemory: 2 ** 28,
  notes: [],
});

const n = 64;
const format = "arkworks";
const { g1, g2 } = engine;
const { points, scalars, scalarFormat, expected } = await generateInstance(g1, { n, format });
const blob = new Blob([points]);
const halves = [points.subarray(0, points.length / 2), points.subarray(points.length / 2)];
for (const source of [points, await blob.arrayBuffer(), blob, new Response(points), blob.stream(), halves]) {
  same(await g1.msm(source, scalars, { format, scalarFormat }), expected);
}

const count = new Uint8Array(BigUint64Array.of(BigInt(n)).buffer);
const bases = await g1.loadBases(new Blob([count, points]).stream(), {
  format,
  countPrefix: true,
  validate: "curve",
});
same(bases.length, n);
const fractions = [];
same(await bases.msm(scalars, { onProgress: (fraction) => fractions.push(fraction) }), expected);
same(fractions.at(-1), 1);
same(await bases.msm(new Uint8Array([...count, ...scalars])), expected);
same(
  await bases.msm(
    scalars.map((_, i) => scalars[i ^ 31]),
    { scalarFormat: "be" },
  ),
  expected,
);
const some = scalars.subarray(0, 3 * 32);
same(
  await bases.msm(some, { offset: 5 }),
  await expectedSum(g1, { scalars: some, offset: 5, output: format }),
);

const objects = await g1.convert(points, { format, output: "bigint" });
same(await bases.msm([1n], { offset: 7, output: "bigint" }), objects[7]);
same(await g1.msm(objects, scalars, { format: "bigint", scalarFormat, output: format }), expected);
same(await g1.msm([], [], { format: "bigint" }), { x: 0n, y: 0n });
same(await g1.fromEdwards(await g1.toEdwards(points, { format }), { output: format }), points);

const other = await generateInstance(g2, { n, format });
const twisted = await g2.loadBases(other.points, { format });
same(
  await engine.msmAll([
    { bases, scalars },
    { bases: twisted, scalars, offset: 0 },
  ]),
  [expected, other.expected],
);

const table = await bases.precompute({ maxBytes: 2 ** 24, shards: 2 });
const reloaded = await g1.loadTable(table.exportTable());
same(await table.msm(scalars), expected);
same(await reloaded.msm(scalars, { scalarFormat, output: format }), expected);
assert.ok((await engine.memoryUsed()) > 0);

const huge = [2n ** 256n - 1n];
await bases.msm(huge, { offset: 0, reduce: true });
await refused(bases.msm(huge, { offset: 0 }), { code: "SCALAR_OUT_OF_RANGE", index: 0 });
await refused(bases.msm(some), { code: "BAD_LENGTH" });
await refused(bases.msm(scalars, { scalarformat: "be" }), { code: "BAD_OPTION" });
await refused(g1.loadBases([objects[0], { x: 1n, y: 1n }], { format: "bigint" }), {
  code: "NOT_ON_CURVE",
  index: 1,
});
await refused(g1.loadTable(points), { code: "BAD_TABLE" });
await assert.rejects(bases.msm(scalars, { signal: AbortSignal.abort(new RangeError()) }), RangeError);
await bases[Symbol.asyncDispose]();
await refused(bases.msm(scalars), { code: "DISPOSED" });
await engine.dispose();
await refused(table.msm(scalars), { code: "DISPOSED" });

const [zkey, witness] = process.argv.slice(2);
const boost = await accelerate(snarkjs, { curve: "bn254" });
const { proof, publicSignals } = await snarkjs.groth16.prove(zkey, witness);
assert.ok(boost.calls > 0);
assert.ok(await snarkjs.groth16.verify(await snarkjs.zKey.exportVerificationKey(zkey), publicSignals, proof));
await boost.dispose();
await (await snarkjs.curves.getCurveFromName("bn128")).terminate();
console.log("All as released.");
