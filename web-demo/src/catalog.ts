/** What the page can run, and the names that it shows for each. */

import type { Accumulator, Curve, GroupName } from "msm-wasm";

export const CURVES = {
  "bls12-377": { name: "BLS12-377", hasG2: true, load: () => import("msm-wasm/bls12-377") },
  "bls12-381": { name: "BLS12-381", hasG2: true, load: () => import("msm-wasm/bls12-381") },
  bn254: { name: "BN254", hasG2: true, load: () => import("msm-wasm/bn254") },
  pallas: { name: "Pallas", hasG2: false, load: () => import("msm-wasm/pallas") },
  vesta: { name: "Vesta", hasG2: false, load: () => import("msm-wasm/vesta") },
};
export const GROUPS = { g1: "G1", g2: "G2" };
export const BACKENDS = { fma: "FMA", simd: "SIMD", portable: "Portable" };
export const MODES = { shared: "Shared", sharded: "Sharded", inline: "Inline" };
export const ACCUMULATORS = { edwards: "Edwards", affine: "Affine", xyzz: "XYZZ" };
export const SCALARS = { uniform: "Uniform", witness: "Witness-like" };
export const PEERS = {
  arkworks: "The ZPrize baseline, compiled to wasm",
  montgomery: "BLS12-381 G1 only; reserves 3 GiB",
};

export type Peer = keyof typeof PEERS;

export interface Subject {
  curve: Curve;
  group: GroupName;
}

export const keysOf = <T extends object>(table: T) => Object.keys(table) as (keyof T)[];

export const subjectName = ({ curve, group }: Subject): string => `${CURVES[curve].name} ${GROUPS[group]}`;

export function accumulatorsFor({ curve, group }: Subject): Accumulator[] {
  const hasEdwardsForm = curve === "bls12-377" && group === "g1";
  return keysOf(ACCUMULATORS).filter((name) => name !== "edwards" || hasEdwardsForm);
}

export function peersFor({ curve, group }: Subject): Peer[] {
  return curve === "bls12-381" && group === "g1" ? ["arkworks", "montgomery"] : ["arkworks"];
}
