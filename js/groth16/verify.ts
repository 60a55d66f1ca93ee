import { startEngine } from "../api/engine.ts";
import { SNARKJS_ASSETS } from "../curves/assets.ts";
import { hasCode } from "../errors.ts";
import { pointSizes } from "../files/moduli.ts";
import { writeInteger } from "../input/bigint.ts";
import { SCALAR_BYTES } from "../input/scalars.ts";
import type { EngineOptions } from "../types.ts";
import { viewOf } from "../util/bytes.ts";
import { checkProof } from "./check.ts";
import { type Coordinates, type KeyCoordinates, parseProof, parsePublicSignals } from "./json.ts";

/** Why the proof does not verify, or `undefined` if it does. */
export async function faultOfProof(
  key: KeyCoordinates,
  publicSignals: unknown,
  proof: unknown,
  options: EngineOptions,
): Promise<string | undefined> {
  const { curve, ic } = key;
  const points = (...list: Coordinates[]) => bytesOf(list.flat(), pointSizes(curve).g1 / 2);
  try {
    const { a, b, c } = parseProof(proof, curve);
    const signals = parsePublicSignals(publicSignals, curve);
    if (signals.length !== ic.length - 1) {
      return `There are ${signals.length} public signals, and the key is for ${ic.length - 1}.`;
    }
    // Workers would take longer to start than the check takes.
    const engine = await startEngine(SNARKJS_ASSETS[curve], { ...options, mode: options.mode ?? "inline" });
    const holds = await checkProof(
      engine,
      {
        alpha1: points(key.alpha1),
        beta2: points(key.beta2),
        gamma2: points(key.gamma2),
        delta2: points(key.delta2),
        ic: points(ic.flat()),
      },
      bytesOf(signals, SCALAR_BYTES),
      { a: points(a), b: points(b), c: points(c) },
      { signal: options.signal },
    ).finally(engine.dispose);
    return holds ? undefined : "The proof is not one of these public signals under this key.";
  } catch (error) {
    if (hasCode(error, "BAD_INPUT")) return error.message;
    throw error;
  }
}

/** Until someone contributes, delta equals gamma, and anyone can forge proofs. */
export function lacksContribution({ gamma2, delta2 }: KeyCoordinates): boolean {
  return gamma2.every((value, i) => value === delta2[i]);
}

function bytesOf(integers: bigint[], width: number): Uint8Array {
  const bytes = new Uint8Array(integers.length * width);
  const view = viewOf(bytes);
  for (const [i, integer] of integers.entries()) writeInteger(view, i * width, width, integer);
  return bytes;
}
