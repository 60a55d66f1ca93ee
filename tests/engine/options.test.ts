import { createEngine } from "msm-wasm/bls12-377";
import { expect, test } from "vitest";
import { decodeScalars } from "../msm/oracle/encode.ts";
import { bytesOf, expectRefusal, format, inEveryMode, loadedInstance } from "./support.ts";

test.each([
  [{ threads: 0 }, /threads must be an integer from 1 to 128, not 0/],
  [{ threads: 1e6 }, /threads/],
  [{ threads: "2" }, /not "2"/],
  [{ mode: "fast" }, /"auto", "shared", "sharded", "inline"/],
  [{ backend: "gpu" }, /"fma"/],
  [{ maxMemory: Number.NaN }, /maxMemory/],
  [{ timeoutMs: 2 ** 31 }, /timeoutMs/],
  [{ signal: {} }, /AbortSignal/],
  [{ thread: 2 }, /no option thread\. .*threads/],
  [{ workerUrl: "a.js", createWorker() {} }, /not both/],
  ["shared", /must be an object/],
])("createEngine refuses %o", (options, pattern) =>
  expectRefusal(createEngine(options), "BAD_OPTION", pattern),
);

inEveryMode(
  (subject) => {
    test("a bad argument is a rejected promise that says what would be right", async () => {
      const { g1, engine } = subject;
      const { bases, points, scalars } = await loadedInstance(g1, 8);
      const detached = scalars.slice();
      detached.buffer.transfer();
      for (const [call, pattern] of [
        [() => bases.msm(detached, { offset: 0 }), /detached/],
        [() => bases.msm(scalars, Object.create({ scalarFormat: "big" })), /scalarFormat must be/],
        [() => g1.loadBases(points), /format option is required.*"arkworks"/],
        [() => g1.loadBases(points, { format: "constructor" }), /no format "constructor"/],
        [() => g1.loadBases("/srs.bin", { format }), /new URL/],
        [() => g1.loadBases([{ x: 1n, y: 2n }], { format }), /points\[0\]/],
        [() => g1.loadBases(points, { format: "bigint" }), /array of \{ x, y \}/],
        [() => g1.loadBases(points, { format: "evm", countPrefix: true }), /no count/],
        [() => g1.loadBases(points, { format, validate: true }), /"subgroup", "curve", "none"/],
        [() => g1.fromEdwards(points, {}), /output option is required/],
        [() => engine.g2.toEdwards(points, { format }), /no output "edwards"/],
        [() => g1.loadTable(points, { cache: true }), /needs integrity/],
        [() => g1.loadTable(points, { integrity: "abc" }), /sha256-/],
        [() => bases.msm(scalars, { scalarformat: "be" }), /no option scalarformat/],
        [() => bases.msm(scalars, { offset: -1 }), /offset/],
        [() => bases.msm(scalars, { tuning: { window: 21 } }), /tuning\.window .* 2 to 20/],
        [() => bases.msm(new Uint32Array(64)), /not Uint32Array/],
        [() => bases.precompute({}), /maxBytes/],
        [() => bytesOf(bases.exportTable({ signal: 1 })), /AbortSignal/],
        [() => engine.msmAll({ bases, scalars }), /array/],
        [() => engine.msmAll([null]), /job 0/],
        [() => engine.msmAll([{ bases, scalars, scalarFormat: "be" }]), /Job 0 has "scalarFormat"/],
        [() => engine.msmAll([{ bases, scalars }], { offset: 0 }), /each job/],
      ]) {
        await expectRefusal(call(), "BAD_OPTION", pattern);
      }
    });

    test("values of the wrong type are refused in their turn", async () => {
      const { bases, points, scalars } = await loadedInstance(subject.g1, 8);
      const objects = await subject.g1.convert(points, { format, output: "bigint" });
      const load = (list) => subject.g1.loadBases(list, { format: "bigint" });
      for (const bad of [
        null,
        { x: 1, y: 2 },
        { x: -1n, y: 2n },
        { x: objects[5].x + 2n ** 384n, y: objects[5].y },
      ]) {
        await expectRefusal(load(objects.with(5, bad)), "BAD_ENCODING", /^Point 5 /);
        await expectRefusal(
          load(objects.with(5, bad).with(2, { x: 1n, y: 1n })),
          "NOT_ON_CURVE",
          /^Point 2 /,
        );
      }
      const integers = decodeScalars(scalars);
      await expectRefusal(bases.msm(integers.with(3, 1)), "BAD_ENCODING", /^Scalar 3 must be a bigint/);
      for (const bad of [-1n, 2n ** 256n]) {
        await expectRefusal(
          bases.msm(integers.with(3, bad), { reduce: true }),
          "SCALAR_OUT_OF_RANGE",
          /^Scalar 3 /,
        );
      }
    });

    test("options given at the load are the defaults of later calls", async () => {
      const { points, scalars, expected } = await loadedInstance(subject.g1, 8);
      const bigEndian = scalars.map((_, i) => scalars[i ^ 31]);
      await using bases = await subject.g1.loadBases(points, { format, scalarFormat: "be", output: "gnark" });
      await using table = await bases.precompute({ maxBytes: 100_000 });
      const inGnark = await subject.g1.convert(expected, { format, output: "gnark" });
      expect([await bases.msm(bigEndian), await table.msm(bigEndian)]).toEqual([inGnark, inGnark]);
      expect(await bases.msm(scalars, { scalarFormat: "le", output: format })).toEqual(expected);
    });
  },
  ["inline"],
);
