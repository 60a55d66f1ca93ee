/** A verification key on an engine, and its verdicts. Points are records in the format `"bigint"`. */
import { MsmError } from "../errors.ts";
import { pointSizes } from "../files/moduli.ts";
import type { Job, Shard } from "../jobs/job.ts";
import type { SnarkjsCurve } from "../manifest.ts";
import { concat } from "../util/bytes.ts";
import { isRefusal } from "../wasm/surface.ts";

const NO_CONTRIBUTION =
  "The key has had no contribution (its delta is gamma, or gamma's negative), so anyone can forge proofs for it.";
export const FORGEABLE_NOTE = `${NO_CONTRIBUTION} Use it for tests only, or add one with snarkjs zkey contribute.`;

/** About the nanoseconds of a claim in a batch. */
const CLAIM_COST = 500_000;
const POINT_NAMES = ["alpha1", "beta2", "gamma2", "delta2"];

/** By the verdicts of crates/msm-wasm/src/groth16/verify.rs. */
const REASONS = [
  undefined,
  "The proof is not one of these public signals under this key.",
  ...["pi_a", "pi_b", "pi_c"].map((name) => `The proof's point ${name} is not in its group.`),
];

/** Alpha and the IC points; beta, gamma and delta. */
export interface KeyRecords {
  g1: Uint8Array;
  g2: Uint8Array;
}

export interface VerifyingKey extends KeyRecords {
  id: number;
  isForgeable: boolean;
}

/** The points A, B and C, and as many little-endian signals as the key takes. */
export interface ClaimRecords {
  proof: Uint8Array;
  signals: Uint8Array;
}

export function forgeableKey(option: string): MsmError {
  const fix = `Add one with snarkjs zkey contribute, or in a test pass ${option}.`;
  return new MsmError("FORGEABLE_KEY", `${NO_CONTRIBUTION} ${fix}`);
}

/** Checks the points, whatever `validate` says, and prepares the job's key on every shard. */
export async function loadVerifyingKey(
  job: Job,
  { g1, g2 }: KeyRecords,
  format: "snarkjs" | "bigint",
): Promise<VerifyingKey> {
  const id = job.newObject();
  const prepare = job.resources.pool.shards.map((shard) =>
    shard.run("startVerifyingKey", [id, g1.slice(), g2.slice(), format], { signal: job.signal }),
  );
  const [report] = await Promise.all(prepare).catch((thrown) => {
    if (!isRefusal(thrown) || thrown.index === undefined) throw thrown;
    const name = POINT_NAMES[thrown.index] ?? `IC[${thrown.index - POINT_NAMES.length}]`;
    throw new MsmError(
      format === "bigint" ? "BAD_FILE" : thrown.code,
      `The key's point ${name} ${thrown.message}.`,
    );
  });
  return {
    id,
    g1: report.subarray(0, g1.length),
    g2: report.subarray(g1.length, -1),
    isForgeable: report.at(-1) === 1,
  };
}

/** For each claim, why it does not verify, or `undefined` if it does. They go to one shard together. */
export async function judge(
  job: Job,
  key: VerifyingKey,
  claims: readonly ClaimRecords[],
): Promise<(string | undefined)[]> {
  const run = (shard: Shard): Promise<Uint8Array> =>
    shard.run("startVerify", [
      key.id,
      concat(claims.map(({ proof }) => proof)),
      concat(claims.map(({ signals }) => signals)),
    ]);
  const [verdicts] = await Promise.all(job.submit([{ cost: CLAIM_COST * claims.length, run }]));
  return Array.from(verdicts, (verdict) => REASONS[verdict]);
}

/** The bytes of one coordinate over the base field. */
export function fieldBytes(curve: SnarkjsCurve): number {
  return pointSizes(curve).g1 / 2;
}
