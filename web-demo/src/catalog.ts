/** What the page can run, and the names that it shows for each. The curves and backends are the manifest's. */

import type { Accumulator, Backend, Curve, GroupName } from "msm-wasm";
import { CURVE_GROUPS, CURVE_TITLES, CURVES } from "../../js/manifest.ts";

export { BACKENDS, CURVE_GROUPS, CURVE_TITLES, CURVES } from "../../js/manifest.ts";

export const GROUPS = { g1: "G1", g2: "G2" };
export const MODES = { shared: "Shared", sharded: "Sharded", inline: "Inline" };
export const ACCUMULATORS = { edwards: "Edwards", affine: "Affine", xyzz: "XYZZ" };
export const SCALARS = { uniform: "Uniform", witness: "Witness-like" };
export const PEERS = {
  arkworks: "The ZPrize baseline, compiled to wasm",
  montgomery: "BLS12-381 G1 only; reserves 3 GiB",
};
export const PROOF_PHASES = { witness: "Witness", ntt: "NTT", msm: "MSM", check: "Check" };
export const BLOB_STEPS = { commit: "Commitment", prove: "Proof", verify: "Check" };

export type BlobStep = keyof typeof BLOB_STEPS;
export type Peer = keyof typeof PEERS;
export type ProofPhase = keyof typeof PROOF_PHASES;

export interface Subject {
  curve: Curve;
  group: GroupName;
}

export const SUBJECTS: Subject[] = CURVES.flatMap((curve) =>
  CURVE_GROUPS[curve].map((group) => ({ curve, group })),
);

export const keysOf = <T extends object>(table: T) => Object.keys(table) as (keyof T)[];

export const subjectName = ({ curve, group }: Subject): string => `${CURVE_TITLES[curve]} ${GROUPS[group]}`;

export const backendName = (backend: Backend): string =>
  ({ fma: "FMA", simd: "SIMD", wide: "Wide", portable: "Portable" })[backend];

export function accumulatorsFor({ curve, group }: Subject): Accumulator[] {
  const hasEdwardsForm = curve === "bls12-377" && group === "g1";
  return keysOf(ACCUMULATORS).filter((name) => name !== "edwards" || hasEdwardsForm);
}

export function peersFor({ curve, group }: Subject): Peer[] {
  return curve === "bls12-381" && group === "g1" ? ["arkworks", "montgomery"] : ["arkworks"];
}
