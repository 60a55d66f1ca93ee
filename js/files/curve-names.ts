import { SNARKJS_CURVES, SNARKJS_NAMES, type SnarkjsCurve } from "../manifest.ts";

/** The curve with this name, ours or snarkjs's. As there, case and punctuation make no difference. */
export function snarkjsCurveNamed(name: unknown): SnarkjsCurve | undefined {
  if (typeof name !== "string") return undefined;
  const plain = (text: string) => text.toLowerCase().replace(/^alt|[^a-z\d]/g, "");
  return SNARKJS_CURVES.find((curve) => [curve, SNARKJS_NAMES[curve]].map(plain).includes(plain(name)));
}
