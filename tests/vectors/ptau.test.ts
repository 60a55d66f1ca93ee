// In a real ceremony's file, the Lagrange basis weighted by w^(ki) sums to the point tau^k.
import { readPtau } from "msm-wasm/files";
import { expect, test } from "vitest";
import { splitRecords } from "../msm/oracle/encode.ts";
import { groupNamed } from "../msm/oracle/groups.ts";
import { useEngine } from "../msm/support/engine.ts";
import { range } from "../msm/support/random.ts";
import { describeOnBackend, readVector } from "./public-data.ts";

const rootOf = ({ Fr, order }, n) => Fr.pow(5n, (order - 1n) / BigInt(n));

for (const [name, section] of [
  ["bn254/g1", "tauG1"],
  ["bn254/g2", "tauG2"],
]) {
  describeOnBackend(`the Hermez ceremony's ${section}`, "fma", (backend) => {
    const group = groupNamed(name);
    const subject = useEngine({ group, backend });

    test.each([1, 2, 16, 256])(
      "the inverse transform of %i powers is the file's Lagrange basis",
      async (n) => {
        const { points, lagrange, format } = await readPtau(
          readVector("ptau/powersOfTau28_hez_final_08.ptau"),
        );
        const powers = points[section].subarray(0, 64 * group.degree * n);
        const basis = await subject.api.ntt(powers, { format, inverse: true, root: rootOf(group, n) });
        expect(Buffer.compare(basis, lagrange(section, n))).toBe(0);
      },
    );

    test.each([2, 16, 256])("over a domain of %i", async (n) => {
      const { Fr, degree } = group;
      const ptau = await readPtau(readVector("ptau/powersOfTau28_hez_final_08.ptau"));
      const powers = splitRecords(await new Response(ptau.points[section]).bytes(), 64 * degree);
      await using lagrange = await subject.api.loadBases(ptau.lagrange(section, n), { format: ptau.format });
      const root = rootOf(group, n);
      for (const k of [0, 1, n / 2, n - 1]) {
        const weights = range(0, n).map((i) => Fr.pow(root, BigInt(k * i)));
        expect(await lagrange.msm(weights), `tau^${k}`).toEqual(powers[k]);
      }
    });
  });
}
