import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { readPtau, readZkey } from "msm-wasm/files";
import { accelerate } from "msm-wasm/snarkjs";
import * as snarkjs from "snarkjs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { full, vectorPath, vectors } from "../support/environment.ts";
import { ceremony, circuit, makeKey, PROTOCOLS, terminateSnarkjs, verify } from "./circuit.ts";

const IN_PROOF = {
  groth16: { calls: 5, ffts: 6 },
  plonk: { calls: 9, ffts: 10 },
  fflonk: { calls: 4, ffts: 13 },
};

afterAll(terminateSnarkjs);

/** Afterwards snarkjs is stock again, so that a verification owes nothing to us. */
async function accelerated(curve, work) {
  const boost = await accelerate(snarkjs, { curve, mode: full ? "auto" : "inline" });
  const result = await work().finally(boost.dispose);
  expect(boost.bypassed).toBe(0);
  return { result, calls: boost.calls, ffts: boost.ffts };
}

async function prove(curve, protocol, zkey, witness) {
  const { result, ...served } = await accelerated(curve, () => PROTOCOLS[protocol].prove(zkey, witness));
  expect(served).toEqual(IN_PROOF[protocol]);
  return result;
}

// FFLONK needs nine powers a constraint, and snarkjs has its constants for BN254 alone.
describe.each([
  { curve: "bn254", power: 6, protocols: ["groth16", "plonk", "fflonk"] },
  ...(full ? [{ curve: "bls12-381", power: 3, protocols: ["groth16", "plonk"] }] : []),
])("a small circuit on $curve", ({ curve, power, protocols }) => {
  const { r1cs, witness, output } = circuit(curve);
  let ptau;
  beforeAll(async () => {
    ptau = await ceremony(curve, power);
  });

  test.each(protocols)("a %s proof verifies in stock snarkjs", async (protocol) => {
    const zkey = await makeKey(protocol, r1cs, ptau);
    const { proof, publicSignals } = await prove(curve, protocol, zkey, witness);
    expect(publicSignals).toEqual([String(output)]);
    expect(await verify(zkey, { proof, publicSignals })).toBe(true);
    expect(await verify(zkey, { proof, publicSignals: ["1"] })).toBe(false);
  });

  test.each(full ? protocols.slice(1) : ["plonk"])(
    "a %s key is the same, and begins with the ceremony's powers",
    async (protocol) => {
      const { result: zkey, calls } = await accelerated(curve, () => makeKey(protocol, r1cs, ptau));
      expect(calls).toBeGreaterThan(0);
      expect(Buffer.compare(zkey, await makeKey(protocol, r1cs, ptau))).toBe(0);

      const key = await readZkey(zkey);
      expect(key).toMatchObject({ curve, protocol, nPublic: 1, domainSize: 8 });
      const { tauG1 } = (await readPtau(ptau)).points;
      expect(key.points.powers).toEqual(tauG1.subarray(0, key.points.powers.length));
    },
  );

  test("the ceremony verifies, with its narrow scalars and paged buffers", async () => {
    const { result, calls } = await accelerated(curve, () => snarkjs.powersOfTau.verify(ptau));
    expect(result).toBe(true);
    expect(calls).toBeGreaterThan(8);
  });
});

describe.skipIf(!vectors || !full)("public keys", () => {
  const json = (...path) => JSON.parse(readFileSync(vectorPath(...path), "utf8"));

  test.each([
    ["bn254", "multiplier2"],
    ["bn254", "poseidon"],
    ["bls12-381", "multiplier2"],
    ["bls12-381", "poseidon"],
  ])("%s %s", async (curve, name) => {
    const folder = `groth16-cosnarks/${curve.replace("-", "_")}/${name}`;
    const [zkey, witness] = ["circuit.zkey", "witness.wtns"].map((file) => vectorPath(folder, file));
    const { proof, publicSignals } = await prove(curve, "groth16", zkey, witness);
    expect(publicSignals).toEqual(json(folder, "public.json"));
    expect(await snarkjs.groth16.verify(json(folder, "verification_key.json"), publicSignals, proof)).toBe(
      true,
    );
  });

  test.each(["poseidon", "sha256"])("%s, of 64k constraints", async (name) => {
    const unpacked = (kind) =>
      new Uint8Array(gunzipSync(readFileSync(vectorPath("groth16-64k", `${name}.${kind}.gz`))));
    const { proof, publicSignals } = await prove("bn254", "groth16", unpacked("zkey"), unpacked("wtns"));
    expect(await snarkjs.groth16.verify(json("groth16-64k", `${name}.vkey.json`), publicSignals, proof)).toBe(
      true,
    );
  });
});
