/** Verifying a proof. Points are in the format `"bigint"`, as bytes. */
import { internalsOf } from "../api/internals.ts";
import { badFile, hasCode } from "../errors.ts";
import { scalarBytes } from "../fr/modular.ts";
import { decodePoints, encodePoints } from "../input/bigint.ts";
import type { Job } from "../jobs/job.ts";
import type { Runner } from "../jobs/runner.ts";
import type { CallOptions, Engine, G1Point } from "../types.ts";
import { concat } from "../util/bytes.ts";

export type KeyPoints = Record<"alpha1" | "beta2" | "gamma2" | "delta2", Uint8Array>;
export type ProofPoints = Record<"a" | "b" | "c", Uint8Array>;

/** `inputs` is the sum of the key's IC points times 1 and the public signals. */
export function verifies(
  job: Job,
  key: KeyPoints,
  inputs: Uint8Array,
  { a, b, c }: ProofPoints,
): Promise<boolean> {
  const g1 = concat([key.alpha1, inputs, a, c]);
  const g2 = concat([key.beta2, key.gamma2, key.delta2, b]);
  return job.submit([{ cost: 0, run: (shard) => shard.run("verifyProof", [g1, g2]) }])[0];
}

/**
 * Whether `proof` holds for `publicSignals`, which are little-endian and one fewer than the points of `ic`.
 * A point of the proof that is not in its group makes it false. Such a point of the key is `BAD_FILE`.
 */
export async function checkProof(
  engine: Engine,
  key: KeyPoints & { ic: Uint8Array },
  publicSignals: Uint8Array,
  proof: ProofPoints,
  { signal }: CallOptions = {},
): Promise<boolean> {
  const runner = internalsOf<Runner>(engine) as Runner;
  const [g1] = runner.pool.description.groups;
  const inputs = await engine.g1
    .msm(decodePoints(key.ic, g1) as G1Point[], concat([scalarBytes(1n), publicSignals]), {
      format: "bigint",
      scalarFormat: "le",
      signal,
    })
    .catch((error) => {
      if (!hasCode(error, "BAD_ENCODING", "NOT_ON_CURVE", "NOT_IN_SUBGROUP")) throw error;
      throw badFile(`The verification key's point IC[${error.index}] is not in its group`);
    });
  return runner.run({ signal }, (job) => verifies(job, key, encodePoints([inputs], g1), proof));
}
