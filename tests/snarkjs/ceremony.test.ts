// Whole ceremonies. A beacon has no randomness, so stock snarkjs says what each file must be.
import { accelerate } from "msm-wasm/snarkjs";
import * as snarkjs from "snarkjs";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { full } from "../support/environment.ts";
import { circuit, terminateSnarkjs } from "./circuit.ts";
import { damagedCopies } from "./damage.ts";

const BEACON = ["beacon", "0123456789abcdef", 10];
/** The circuit fills this ceremony, so that the check of its key reads past the last power. */
const POWER = 3;
const OLDER = ["0.6", "0.7.0", "0.7.3", "0.7.4"];

afterEach(() => vi.restoreAllMocks());
afterAll(terminateSnarkjs);

async function written(write) {
  const file = { type: "mem" };
  await write(file);
  return file.data.slice();
}

async function runCeremony({ powersOfTau, zKey }, empty, r1cs) {
  const powers = await written((file) => powersOfTau.beacon(empty, file, ...BEACON));
  const ptau = await written((file) => powersOfTau.preparePhase2(powers, file));
  const first = await written((file) => zKey.newZKey(r1cs, ptau, file));
  const zkey = await written((file) => zKey.beacon(first, file, ...BEACON));
  const bellman = await written((file) => zKey.exportBellman(zkey, file));
  const imported = await written((file) => zKey.importBellman(zkey, bellman, file));
  return { powers, ptau, first, zkey, bellman, imported };
}

describe.each(["bn254", "bls12-381"])("on %s", (curve) => {
  const { r1cs } = circuit(curve);
  let empty;
  let stock;
  beforeAll(async () => {
    const made = await snarkjs.curves.getCurveFromName(curve);
    empty = await written((file) => snarkjs.powersOfTau.newAccumulator(made, POWER, file));
    stock = await runCeremony(snarkjs, empty, r1cs);
  });

  async function accelerated(work, module = snarkjs) {
    await using boost = await accelerate(module, { curve, mode: full ? "auto" : "inline" });
    return { result: await work(), batches: boost.batches, bypassed: boost.bypassed };
  }

  // Five sections, four of them transformed at each power and one once more, two of a key, and bellman's four.
  const sameFiles = () => ({ result: stock, batches: 5 + 4 * (POWER + 1) + 1 + 2 + 4, bypassed: 0 });

  test("every file is snarkjs's own", async () => {
    expect(await accelerated(() => runCeremony(snarkjs, empty, r1cs))).toEqual(sameFiles());
  });

  describe.runIf(full || curve === "bn254")("also", () => {
    test("random contributions verify in stock snarkjs", async () => {
      const { result, ...served } = await accelerated(async () => [
        await written((file) => snarkjs.powersOfTau.contribute(stock.powers, file, "test", "entropy")),
        await written((file) => snarkjs.zKey.contribute(stock.zkey, file, "test", "entropy")),
      ]);
      expect(served).toEqual({ batches: 7, bypassed: 0 });
      expect(await snarkjs.powersOfTau.verify(result[0])).toBe(true);
      expect(await snarkjs.zKey.verifyFromInit(stock.first, stock.ptau, result[1])).toBe(true);
    });

    const VERIFY = {
      ptau: (file) => snarkjs.powersOfTau.verify(file),
      zkey: (file) => snarkjs.zKey.verifyFromInit(stock.first, stock.ptau, file),
    };

    test.each(["ptau", "zkey"])("a good %s verifies", async (kind) => {
      expect(await accelerated(() => VERIFY[kind](stock[kind]))).toMatchObject({ result: true, bypassed: 0 });
    });

    test.each([
      ["ptau", 3, "g2"],
      ["zkey", 9, "g1"],
      ...(full
        ? [
            ["ptau", 2, "g1"],
            ["ptau", 12, "g1"],
            ["ptau", 13, "g2"],
            ["zkey", 8, "g1"],
          ]
        : []),
    ])("a %s with a damaged section %i gets snarkjs's verdict", async (kind, id, group) => {
      vi.spyOn(console, "warn").mockImplementation(() => {});
      const verdicts = async () => {
        const all = {};
        for (const [fault, file] of damagedCopies(stock[kind], id, curve, group))
          all[fault] = await VERIFY[kind](file);
        return all;
      };
      const { result, bypassed } = await accelerated(verdicts);
      expect(result).toEqual(await verdicts());
      expect([new Set(Object.values(result)), bypassed > 0]).toEqual([new Set([false]), true]);
    });

    test.runIf(full).each(OLDER)("snarkjs %s writes the same files", async (version) => {
      // A copy of ffjavascript forgets the cached curve when it loads, and otherwise uses another copy's.
      await terminateSnarkjs();
      onTestFinished(terminateSnarkjs);
      const older = await import(`snarkjs-${version}`);
      const ours = await accelerated(() => runCeremony(older, empty, r1cs), older);
      expect(ours).toEqual({ ...sameFiles(), result: await runCeremony(older, empty, r1cs) });
    });
  });
});
