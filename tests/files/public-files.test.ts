import { createEngine as createBls } from "msm-wasm/bls12-381";
import { createEngine as createBn } from "msm-wasm/bn254";
import { readKzgSetup, readPtau } from "msm-wasm/files";
import { describe, expect, test } from "vitest";
import { groupNamed } from "../msm/oracle/groups.ts";
import { vectorPath, vectors } from "../support/environment.ts";
import { blobCases } from "./blobs.ts";
import { range } from "./samples.ts";

describe.skipIf(!vectors)("public files", () => {
  test("Ethereum's setup gives the seven commitments, with and without a table", async () => {
    const { format, points } = await readKzgSetup(vectorPath("kzg4844", "trusted_setup.txt"));
    const engine = await createBls();
    const bases = await engine.g1.loadBases(points.g1LagrangeBitReversed, { format, scalarFormat: "be" });
    const table = await bases.precompute({ maxBytes: 2 ** 23 });
    for (const { blob, commitment } of blobCases()) {
      expect(Buffer.from(await bases.msm(blob)).toString("hex")).toBe(commitment);
      expect(Buffer.from(await table.msm(blob)).toString("hex")).toBe(commitment);
    }
    await engine.dispose();
  });

  test("the Hermez ceremony's Lagrange bases interpolate its powers", async () => {
    const { format, power, points, lagrange } = await readPtau(
      vectorPath("ptau", "powersOfTau28_hez_final_08.ptau"),
    );
    expect(power).toBe(8);
    const { Fr } = groupNamed("bn254/g1");
    const engine = await createBn();
    for (const [name, powers] of Object.entries(points)) {
      const [group, size] = name === "tauG2" ? [engine.g2, 128] : [engine.g1, 64];
      for (const [n, k] of [
        [1, 0],
        [8, 3],
        [256, 255],
      ]) {
        const root = Fr.pow(5n, (Fr.ORDER - 1n) / BigInt(n));
        const evaluations = range(n).map((i) => Fr.pow(root, BigInt(k * i)));
        const sum = await group.msm(lagrange(name, n), evaluations, { format });
        expect(sum).toEqual(await powers.slice(k * size, (k + 1) * size).bytes());
      }
    }
    await engine.dispose();
  });
});
