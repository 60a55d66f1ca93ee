import { startRunner } from "../api/engine.ts";
import { expose } from "../api/internals.ts";
import { asyncDispose } from "../api/owner.ts";
import { SNARKJS_ASSETS } from "../curves/assets.ts";
import { badOption, MsmError } from "../errors.ts";
import { sum } from "../util/bytes.ts";
import { parseVerificationKey } from "./json.ts";
import { checkEntryOptions, engineOptionsIn } from "./options.ts";
import type { Verifier, VerifierOptions } from "./types.ts";
import { captureClaim, prepareKey, reasonsOf } from "./verdicts.ts";
import { forgeableKey } from "./verifying-key.ts";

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
