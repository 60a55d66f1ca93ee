import { hasCode } from "../errors.ts";
import type { Runner } from "../jobs/runner.ts";
import type { CallOptions } from "../types.ts";
import { type ParsedKey, parseClaim } from "./json.ts";
import { type ClaimRecords, judge, loadVerifyingKey, type VerifyingKey } from "./verifying-key.ts";

/** Bounds what a shard holds of a batch, in claims and in their signals' bytes. More would gain nothing. */
const MOST_CLAIMS = 256;
const MOST_BYTES = 2 ** 20;

export function prepareKey(runner: Runner, parsed: ParsedKey, options: CallOptions): Promise<VerifyingKey> {
  return runner.run(options, async (job) => {
    const key = await loadVerifyingKey(job, parsed, "bigint");
    job.keep(key.id);
    return key;
  });
}

/** A claim's records, or else why it is malformed. */
export function captureClaim(key: ParsedKey, claim: unknown): ClaimRecords | string {
  try {
    return parseClaim(key, claim);
  } catch (error) {
    if (hasCode(error, "BAD_INPUT")) return error.message;
    throw error;
  }
}

/** For each claim, why it does not verify, or `undefined` if it does. */
export function reasonsOf(
  runner: Runner,
  key: VerifyingKey,
  claims: readonly (ClaimRecords | string)[],
  options: CallOptions,
): Promise<(string | undefined)[]> {
  return runner.run(options, async (job) => {
    const wellFormed = claims.filter((claim) => typeof claim !== "string");
    const most = Math.min(MOST_CLAIMS, Math.ceil(MOST_BYTES / key.g1.length));
    const length = Math.min(Math.ceil(wellFormed.length / runner.pool.shards.length), most);
    const batches: Promise<(string | undefined)[]>[] = [];
    let done = 0;
    for (let start = 0; start < wellFormed.length; start += length) {
      const batch = judge(job, key, wellFormed.slice(start, start + length));
      batches.push(batch.finally(() => job.report((++done * length) / wellFormed.length)));
    }
    const reasons = (await Promise.all(batches)).flat().values();
    return claims.map((claim) => (typeof claim === "string" ? claim : reasons.next().value));
  });
}
