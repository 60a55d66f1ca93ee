import { startRunner } from "../api/engine.ts";
import { expose } from "../api/internals.ts";
import { asyncDispose } from "../api/owner.ts";
import { SNARKJS_ASSETS } from "../curves/assets.ts";
import { badOption, hasCode, MsmError } from "../errors.ts";
import type { Runner } from "../jobs/runner.ts";
import type { CallOptions } from "../types.ts";
import { sum } from "../util/bytes.ts";
import { type ParsedKey, parseClaim, parseVerificationKey } from "./json.ts";
import { checkEntryOptions, engineOptionsIn } from "./options.ts";
import type { Verifier, VerifierOptions } from "./types.ts";
import {
  type ClaimRecords,
  forgeableKey,
  judge,
  loadVerifyingKey,
  type VerifyingKey,
} from "./verifying-key.ts";

/** Bounds what a shard holds of a batch, in claims and in their signals' bytes. More would gain nothing. */
const MOST_CLAIMS = 256;
const MOST_BYTES = 2 ** 20;

/** Prepares a verification key that snarkjs exported, for any number of proofs. */
export async function createVerifier(verificationKey: unknown, given?: VerifierOptions): Promise<Verifier> {
  const options = checkEntryOptions(given, "createVerifier");
  const parsed = parseVerificationKey(verificationKey);
  const runner = await startRunner(SNARKJS_ASSETS[parsed.curve], engineOptionsIn(options));
  const { pool } = runner;
  const dispose = (): Promise<void> =>
    pool.crew.end(new MsmError("DISPOSED", "The verifier has been disposed of. Create a new one."));
  try {
    const key = await prepareKey(runner, parsed, options);
    if (key.isForgeable && !options.allowForgeableKey) throw forgeableKey("allowForgeableKey: true");
    const explainAll = (
      claims: readonly unknown[],
      name: string,
      call: unknown,
    ): Promise<(string | undefined)[]> => {
      pool.crew.signal.throwIfAborted();
      const callOptions = checkEntryOptions(call, name);
      return reasonsOf(
        runner,
        key,
        Array.from(claims, (claim) => captureClaim(parsed, claim)),
        callOptions,
      );
    };
    const verifier: Verifier = {
      info: Object.freeze({ ...pool.info, nPublic: parsed.nPublic, isForgeable: key.isForgeable }),
      explain: async (publicSignals, proof, call) =>
        (await explainAll([{ publicSignals, proof }], "explain", call))[0],
      verify: async (publicSignals, proof, call) =>
        !(await explainAll([{ publicSignals, proof }], "verify", call))[0],
      async verifyAll(claims, call) {
        if (!Array.isArray(claims)) throw badOption("verifyAll takes an array of { publicSignals, proof }.");
        return (await explainAll(claims, "verifyAll", call)).map((reason) => !reason);
      },
      memoryUsed: async () => sum(await pool.all("memoryUsed", () => [])),
      dispose,
      [asyncDispose]: dispose,
    };
    return Object.freeze(expose(verifier, runner));
  } catch (error) {
    await dispose();
    throw error;
  }
}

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
