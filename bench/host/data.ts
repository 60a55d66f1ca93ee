import { mkdir, readFile, writeFile } from "node:fs/promises";
import { isAbsolute, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { root } from "../../scripts/lib/paths.mjs";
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
    "zkey-semaphore": "semaphore/semaphore-10.zkey",
    "circuit-semaphore": "semaphore/semaphore-10.wasm",
    "input-semaphore": "semaphore/input.json",
  };
  for (const id of ["sha256", "rsa", "email"]) {
    Object.assign(files, {
      [`circuit-${id}`]: `circuits/${id}.wasm`,
      [`input-${id}`]: `circuits/${id}.input.json`,
    });
  }
  files["r1cs-rsa"] = "circuits/rsa.r1cs.gz";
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

/** Resolves to the path of a file with these bytes, for what is measured reading from disk. */
export async function onDisk(name: string, bytes: Uint8Array): Promise<string> {
  const path = join(await scratchFolder(), name);
  await writeFile(path, bytes);
  return path;
}

export async function scratchFolder(): Promise<string> {
  const folder = join(root, "build", "bench", "data");
  await mkdir(folder, { recursive: true });
  return folder;
}
