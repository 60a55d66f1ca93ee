import { readFileSync } from "node:fs";
import * as snarkjs from "snarkjs";
import { circuit } from "../circuits/index.ts";
import { full } from "../support/environment.ts";
import { brokenDownloads } from "./network.ts";

const { zkey, wtns, verificationKey } = circuit("chain");

export const witness = readFileSync(wtns);

/** The stale key is of the same circuit and size, from another ceremony. */
export const brokenKeys = (server) =>
  brokenDownloads(server, readFileSync(zkey), readFileSync(circuit("chain-larger-ptau").zkey), full);

/** The titles of the proofs that snarkjs refuses. */
export async function refusedOf(outcomes) {
  const refused = [];
  for (const { title, proof, publicSignals } of outcomes) {
    if (!(await snarkjs.groth16.verify(verificationKey, publicSignals, proof))) refused.push(title);
  }
  await globalThis.curve_bn128?.terminate();
  return refused;
}
