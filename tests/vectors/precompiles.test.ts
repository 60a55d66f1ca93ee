// The test vectors of Ethereum's precompiles: EIP-196, EIP-2537 and EIP-2539.
import { expect, test } from "vitest";
import { concat, encodePoint, fromHex, hex } from "../msm/oracle/encode.ts";
import { groupNamed } from "../msm/oracle/groups.ts";
import { refusal, useEngine } from "../msm/support/engine.ts";
import { describeOnBackend, readJson } from "./public-data.ts";

const SUITES = [
  ["bn254/g1", "simd", ["eip196/bn256ScalarMul"]],
  ["bls12-381/g1", "fma", ["eip2537/mul_G1_bls", "eip2537/msm_G1_bls"], "eip2537/fail-msm_G1_bls"],
  ["bls12-381/g2", "fma", ["eip2537/mul_G2_bls", "eip2537/multiexp_G2_bls"], "eip2537/fail-msm_G2_bls"],
  ["bls12-377/g1", "simd", ["eip2539/bls12377G1MultiExp_zexe"], "eip2539/fail-bls12377G1Multiexp"],
  ["bls12-377/g2", "fma", ["eip2539/bls12377G2MultiExp_zexe"], "eip2539/fail-bls12377G2Multiexp"],
];

const ERROR_CODES = [
  [/input length/, "BAD_LENGTH"],
  [/encoding|top bytes|less than modulus/, "BAD_ENCODING"],
  [/not on curve/, "NOT_ON_CURVE"],
  [/subgroup/, "NOT_IN_SUBGROUP"],
];

for (const [name, usualBackend, validFiles, failureFile] of SUITES) {
  describeOnBackend(name, usualBackend, (backend) => {
    const group = groupNamed(name);
    const subject = useEngine({ group, backend });
    const identity = encodePoint(group, "evm", null);

    /** An input is points and scalars in turn. A ragged end stays on whichever it cuts. */
    function precompile(input) {
      const bytes = fromHex(input);
      const [points, scalars] = [[], []];
      for (let start = 0; start < bytes.length; start += identity.length + 32) {
        const middle = start + identity.length;
        points.push(bytes.subarray(start, middle));
        scalars.push(bytes.subarray(middle, middle + 32));
      }
      return subject.api.msm(concat(points), concat(scalars), { format: "evm", reduce: true });
    }

    function casesOf(file) {
      const cases = readJson(`${file}.json`);
      expect(cases).not.toHaveLength(0);
      return cases;
    }

    test.each(validFiles)("%s", async (file) => {
      for (const [i, { Name = `case ${i}`, Input, Expected }] of casesOf(file).entries()) {
        expect(hex(await precompile(Input)), Name).toBe(Expected);
      }
    });

    if (!failureFile) return;

    test(failureFile, async () => {
      for (const { Name, Input, ExpectedError } of casesOf(failureFile)) {
        // Only the precompiles refuse an empty input.
        if (Input === "") expect(await precompile(Input)).toEqual(identity);
        else {
          const [, code] = ERROR_CODES.find(([pattern]) => pattern.test(ExpectedError));
          expect(await refusal(precompile(Input)), Name).toMatchObject({ code });
        }
      }
    });
  });
}
