import { SCALAR_BYTES } from "../input/scalars.ts";
import type { Curve } from "../types.ts";
import type { Modulus } from "./container.ts";
import { badFile } from "./source.ts";

/** The curves that snarkjs works on. */
export type SnarkjsCurve = "bn254" | "bls12-381";

export const BASE_FIELDS: Record<SnarkjsCurve, Modulus> = {
  bn254: {
    width: 32,
    value: 0x30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47n,
  },
  "bls12-381": {
    width: 48,
    value:
      0x1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaabn,
  },
};

/** circom writes witnesses for all of these. */
export const GROUP_ORDERS: Record<Curve, bigint> = {
  bn254: 0x30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001n,
  "bls12-381": 0x73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001n,
  "bls12-377": 0x12ab655e9a2ca55660b44d1e5c37b00159aa76fed00000010a11800000000001n,
  pallas: 0x40000000000000000000000000000000224698fc0994a8dd8c46eb2100000001n,
  vesta: 0x40000000000000000000000000000000224698fc094cf91b992d30ed00000001n,
};

export function curveWithBaseField({ width, value }: Modulus): SnarkjsCurve {
  return findCurve(
    BASE_FIELDS,
    (field) => field.width === width && field.value === value,
    `base field 0x${value.toString(16)} (${width} bytes)`,
  );
}

export function curveWithOrder({ width, value }: Modulus): Curve {
  return findCurve(
    GROUP_ORDERS,
    (order) => width === SCALAR_BYTES && order === value,
    `scalar field 0x${value.toString(16)} (${width} bytes)`,
  );
}

/** Bytes of an affine point in each group. */
export function pointSizes(curve: SnarkjsCurve): { g1: number; g2: number } {
  const { width } = BASE_FIELDS[curve];
  return { g1: 2 * width, g2: 4 * width };
}

function findCurve<Name extends string, T>(
  table: Record<Name, T>,
  matches: (entry: T) => boolean,
  field: string,
): Name {
  const names = Object.keys(table) as Name[];
  const found = names.find((name) => matches(table[name]));
  if (found) return found;
  throw badFile(
    `The file is damaged or for another curve: its ${field} belongs to none of ${names.join(", ")}`,
  );
}
