// zkcrypto's serialization vectors, and Ethereum's KZG setup with its blob commitments.
import { readKzgSetup } from "msm-wasm/files";
import { expect, test } from "vitest";
import { fromHex, hex } from "../msm/oracle/encode.ts";
import { groupNamed } from "../msm/oracle/groups.ts";
import { pointsOf, useEngine } from "../msm/support/engine.ts";
import { range } from "../msm/support/random.ts";
import { describeOnBackend, readText, readVector } from "./public-data.ts";

for (const name of ["g1", "g2"]) {
  describeOnBackend(`the first 1000 multiples of the generator of ${name}`, "fma", (backend) => {
    const group = groupNamed(`bls12-381/${name}`);
    const subject = useEngine({ group, backend });

    test.each([
      ["zcash", "uncompressed"],
      ["zcash-compressed", "compressed"],
    ])("are read and written in %s", async (format, kind) => {
      const bytes = readVector(`bls12-381-serialization/${name}_${kind}_valid_test_vectors.dat`);
      const logs = group.progression(0n, 1n, 1000);
      const points = pointsOf(group, logs, "bigint");
      expect(hex(pointsOf(group, logs, format)), "the oracle").toBe(hex(bytes));
      expect(await subject.api.convert(bytes, { format, output: "bigint" })).toEqual(points);
      expect(hex(await subject.api.convert(points, { format: "bigint", output: format }))).toBe(hex(bytes));
    });
  });
}

describeOnBackend("KZG blob commitments", "fma", (backend) => {
  const subject = useEngine({ group: groupNamed("bls12-381/g1"), backend });

  test("all seven, with and without a table", async () => {
    const { format, points } = await readKzgSetup(readVector("kzg4844/trusted_setup.txt"));
    await using bases = await subject.api.loadBases(points.g1LagrangeBitReversed, {
      format,
      scalarFormat: "be",
    });
    const tuning = { method: "bgmw" };
    await using table = await bases.precompute({ maxBytes: 2 ** 26, tuning });
    for (const i of range(0, 7)) {
      const yaml = readText(`kzg4844/blob_to_kzg_commitment_case_valid_blob_${i}/data.yaml`);
      const [blob, commitment] = yaml.match(/(?<=0x)[\da-f]+/g).map(fromHex);
      expect(await bases.msm(blob), `blob ${i}`).toEqual(commitment);
      expect(await table.msm(blob, { tuning }), `blob ${i} on the table`).toEqual(commitment);
      // Blob 0 is all zeros, which leaves sharded workers no task, and so no plan to show.
      if (i > 0) await subject.expectRan(tuning);
    }
  });
});
