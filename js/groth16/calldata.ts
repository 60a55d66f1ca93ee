import { snarkjsCurveNamed } from "../files/curve-names.ts";
import { parseProof, parsePublicSignals } from "./json.ts";

/** The arguments of `verifyProof` in snarkjs's Solidity verifier, spelt and spaced as snarkjs does. */
export function solidityCallData(proof: unknown, publicSignals: unknown): string {
  const curve = snarkjsCurveNamed((proof as { curve?: unknown } | undefined)?.curve) ?? "bn254";
  const { a, b, c } = parseProof(proof, curve);
  const signals = parsePublicSignals(publicSignals, curve);
  const word = (value: bigint) => `"0x${value.toString(16).padStart(64, "0")}"`;
  const words = (values: bigint[], separator = ", ") => `[${values.map(word).join(separator)}]`;
  // Ethereum has the imaginary part first.
  const [x, y] = [b.slice(0, 2), b.slice(2)].map((element) => words(element.reverse()));
  return [words(a), `[${x},${y}]`, words(c), words(signals, ",")].join(",");
}
