import { badFile } from "../errors.ts";
import { SCALAR_BYTES } from "../input/scalars.ts";
import { BASE_MODULI, CURVES, GROUP_ORDERS, SNARKJS_CURVES, type SnarkjsCurve } from "../manifest.ts";
import type { Curve } from "../types.ts";
import type { Modulus } from "./container.ts";

/** snarkjs writes an element in whole words of 64 bits. */
function baseFieldBytes(curve: SnarkjsCurve): number {
  return 8 * Math.ceil(BASE_MODULI[curve].toString(2).length / 64);
}

export function curveWithBaseField({ width, value }: Modulus): SnarkjsCurve {
  return findCurve(
    SNARKJS_CURVES,
    (curve) => baseFieldBytes(curve) === width && BASE_MODULI[curve] === value,
    `base field 0x${value.toString(16)} (${width} bytes)`,
  );
}

/** circom writes witnesses for any curve. */
export function curveWithOrder({ width, value }: Modulus): Curve {
  return findCurve(
    CURVES,
    (curve) => width === SCALAR_BYTES && GROUP_ORDERS[curve] === value,
    `scalar field 0x${value.toString(16)} (${width} bytes)`,
  );
}

/** Bytes of an affine point in each group. */
export function pointSizes(curve: SnarkjsCurve): { g1: number; g2: number } {
  const width = baseFieldBytes(curve);
  return { g1: 2 * width, g2: 4 * width };
}

function findCurve<Name extends Curve>(
  names: readonly Name[],
  matches: (name: Name) => boolean,
  field: string,
): Name {
  const found = names.find(matches);
  if (found) return found;
  throw badFile(
    `The file is damaged or for another curve: its ${field} belongs to none of ${names.join(", ")}`,
  );
}
