import { readFile } from "node:fs/promises";
import { isAbsolute } from "node:path";
import { gunzipSync } from "node:zlib";
import { vectorPath, vectors } from "../../tooling/vectors.ts";
import { Unavailable } from "../scenario/results.ts";

/** Paths are absolute, or else within `MSM_VECTORS`. */
export interface Circuit {
  name: string;
  zkey: string;
  wtns: string;
}

export const DEFAULT_CIRCUITS: Circuit[] = [
  { name: "Poseidon", zkey: "groth16-64k/poseidon.zkey.gz", wtns: "groth16-64k/poseidon.wtns.gz" },
  { name: "SHA-256", zkey: "groth16-64k/sha256.zkey.gz", wtns: "groth16-64k/sha256.wtns.gz" },
];

export const SMOKE_CIRCUITS: Circuit[] = ["bn254", "bls12_381"].map((curve) => ({
  name: `Small, on ${curve}`,
  zkey: `groth16-cosnarks/${curve}/poseidon/circuit.zkey`,
  wtns: `groth16-cosnarks/${curve}/poseidon/witness.wtns`,
}));

/** The files that scenarios may ask for, by name. */
export function dataFiles(circuits: Circuit[]): Record<string, string> {
  const files: Record<string, string> = {
    "kzg-setup": "kzg4844/trusted_setup.txt",
    "kzg-blob": "kzg4844/blob_to_kzg_commitment_case_valid_blob_2/data.yaml",
  };
  for (const [index, { zkey, wtns }] of circuits.entries()) {
    Object.assign(files, { [`zkey-${index}`]: zkey, [`wtns-${index}`]: wtns });
  }
  return files;
}

export async function readData(path: string): Promise<Uint8Array> {
  if (!isAbsolute(path) && !vectors) throw new Unavailable("MSM_VECTORS is not set");
  const bytes = await readFile(isAbsolute(path) ? path : vectorPath(path));
  return path.endsWith(".gz") ? gunzipSync(bytes) : bytes;
}
