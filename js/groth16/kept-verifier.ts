/** The engine and the prepared key that calls of `groth16.verify` share. */
import { startRunner } from "../api/engine.ts";
import { SNARKJS_ASSETS } from "../curves/assets.ts";
import { MsmError } from "../errors.ts";
import type { Runner } from "../jobs/runner.ts";
import { areEqual } from "../util/bytes.ts";
import { parseVerificationKey } from "./json.ts";
import { Keeper } from "./keeper.ts";
import { engineOptionsIn } from "./options.ts";
import type { VerifierOptions } from "./types.ts";
import { captureClaim, prepareKey, reasonsOf } from "./verdicts.ts";
import { forgeableKey, type VerifyingKey } from "./verifying-key.ts";

/** A server may take proofs of several circuits in turn. */
const MOST_KEYS = 8;

interface KeptVerifier {
  runner: Runner;
  identity: string;
  /** The latest first. */
  keys: VerifyingKey[];
  dispose(): Promise<void>;
}

export const verifiers = new Keeper<KeptVerifier>();

/** Why the claim does not verify, or `undefined` if it does. */
export async function explainInTurn(
  verificationKey: unknown,
  given: unknown,
  options: VerifierOptions,
): Promise<string | undefined> {
  const parsed = parseVerificationKey(verificationKey);
  const claim = captureClaim(parsed, given);
  // Workers would take longer to start than the check takes.
  const { mode = "inline", threads, backend, maxMemory, signal } = options;
  const identity = JSON.stringify([parsed.curve, mode, threads, backend, maxMemory]);
  return verifiers.inTurn(signal, async () => {
    if (verifiers.kept?.identity !== identity || verifiers.kept.runner.pool.crew.signal.aborted) {
      await verifiers.drop();
      const started = await startRunner(SNARKJS_ASSETS[parsed.curve], { ...engineOptionsIn(options), mode });
      const dispose = (): Promise<void> =>
        started.pool.crew.end(new MsmError("DISPOSED", "It has been released."));
      verifiers.kept = { runner: started, identity, keys: [], dispose };
    }
    const { runner, keys } = verifiers.kept;
    let key = keys.find(({ g1, g2 }) => areEqual(g1, parsed.g1) && areEqual(g2, parsed.g2));
    if (!key) {
      for (const { id } of keys.splice(MOST_KEYS - 1)) runner.free(id);
      key = await prepareKey(runner, parsed, { signal });
      keys.unshift(key);
    }
    if (key.isForgeable && !options.allowForgeableKey) throw forgeableKey("allowForgeableKey: true");
    return (await reasonsOf(runner, key, [claim], options))[0];
  });
}
