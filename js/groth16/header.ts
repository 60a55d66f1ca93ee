/** The points of a key that a verifier needs. They are checked whatever `validate` says. */
import { badFile, hasCode, MsmError } from "../errors.ts";
import { encodePoints, integersOf } from "../input/bigint.ts";
import { SNARKJS_NAMES } from "../manifest.ts";
import type { Group, PairingEngine, Point } from "../types.ts";
import { concat } from "../util/bytes.ts";
import type { KeyPoints } from "./check.ts";
import type { Key } from "./key.ts";
import type { G1Json, G2Json, VerificationKey } from "./types.ts";

export interface Header {
  points: KeyPoints;
  verificationKey: VerificationKey;
  notes: string[];
}

export const NO_CONTRIBUTION =
  "The key has had no contribution (gamma equals delta), so anyone can forge proofs for it. " +
  "Use it for tests only, or add one with snarkjs zkey contribute.";

export async function readHeader(engine: PairingEngine, key: Key, signal: AbortSignal): Promise<Header> {
  const { curve, nPublic, points, sections } = key;
  const decode = (
    group: Group,
    names: readonly (keyof Key["points"])[],
    more: Uint8Array[],
  ): Promise<Point[]> => {
    const records = concat([...names.map((name) => points[name]), ...more]);
    return group
      .convert(records, { format: "snarkjs", output: "bigint", countPrefix: false, signal })
      .catch((error) => {
        if (!hasCode(error, "BAD_ENCODING", "NOT_ON_CURVE", "NOT_IN_SUBGROUP") || error.index === undefined)
          throw error;
        const name = names[error.index] ?? `IC[${error.index - names.length}]`;
        const [problem] = error.message.replace(/^Point \d+/, "").split(". ");
        throw new MsmError(error.code, `The key's point ${name}${problem.replace(/\.$/, "")}.`);
      });
  };
  const inputPoints = await sections.ic.read(0, sections.ic.count, signal);
  const [[alpha1, , , ...ic], [beta2, gamma2, delta2]] = await Promise.all([
    decode(engine.g1, ["alpha1", "beta1", "delta1"], [inputPoints]),
    decode(engine.g2, ["beta2", "gamma2", "delta2"], []),
  ]);
  if (isInfinity(delta2, 2))
    throw badFile("The key's point delta2 is the identity, so no proof could be blinded");

  const fieldBytes = points.alpha1.length / 2;
  const inG1 = (list: Point[]): Uint8Array => encodePoints(list, { degree: 1, fieldBytes });
  const inG2 = (point: Point): Uint8Array => encodePoints([point], { degree: 2, fieldBytes });
  return {
    points: { alpha1: inG1([alpha1]), beta2: inG2(beta2), gamma2: inG2(gamma2), delta2: inG2(delta2) },
    verificationKey: {
      protocol: "groth16",
      curve: SNARKJS_NAMES[curve],
      nPublic,
      vk_alpha_1: g1Json(alpha1),
      vk_beta_2: g2Json(beta2),
      vk_gamma_2: g2Json(gamma2),
      vk_delta_2: g2Json(delta2),
      IC: ic.map(g1Json),
    },
    notes: points.gamma2.every((byte, i) => byte === points.delta2[i]) ? [NO_CONTRIBUTION] : [],
  };
}

function isInfinity(point: Point, degree: number): boolean {
  return (integersOf(point, degree) as bigint[]).every((integer) => integer === 0n);
}

export function g1Json(point: Point): G1Json {
  return isInfinity(point, 1) ? ["0", "1", "0"] : [String(point.x), String(point.y), "1"];
}

export function g2Json(point: Point): G2Json {
  const integers = isInfinity(point, 2) ? [0, 0, 1, 0, 0, 0] : [...(integersOf(point, 2) as bigint[]), 1, 0];
  return [0, 2, 4].map((at) => integers.slice(at, at + 2).map(String));
}
