import assert from "node:assert/strict";
import { curves, groth16 } from "snarkjs";
import { circuit } from "../circuits/index.ts";

const { zkey, wasm, input, publicSignals, verificationKey } = circuit("chain");

export { input };

/** What the test apps' `prove` reads, by its path in a project. */
export const CIRCUIT_FILES = { "public/circuit.zkey": zkey, "public/circuit.wasm": wasm };

/** Has snarkjs judge a report of `prove`. */
export async function expectProof(report, mode) {
  assert.deepEqual([report.publicSignals, report.mode], [publicSignals, mode], JSON.stringify(report));
  assert.ok(await groth16.verify(verificationKey, publicSignals, report.proof));
}

export const endSnarkjs = async () => (await curves.getCurveFromName("bn128")).terminate();
