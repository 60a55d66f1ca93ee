/** A Groth16 key for any circuit, in seconds: from a known trapdoor instead of a ceremony. */
import type { PairingEngine } from "msm-wasm";
import { curveWithOrder } from "../js/files/moduli.ts";
import { readInteger } from "../js/input/bigint.ts";
import { GROUP_ORDERS, type SnarkjsCurve } from "../js/manifest.ts";
import { type Bytes, concat, viewOf } from "../js/util/bytes.ts";
import { CURVE_ENTRIES } from "./curve-entries.ts";
import { power, rootOfUnity } from "./modular.ts";
import {
  COEFFICIENT_BYTES,
  coefficientValue,
  groupsOf,
  multiple,
  TRAPDOOR,
  writeCoefficient,
  zkeyPieces,
} from "./zkey.ts";

/** `matrix` is 0, 1 or 2, for A, B or C. */
interface Entry {
  matrix: number;
  constraint: number;
  signal: number;
  value: bigint;
}

interface System {
  curve: SnarkjsCurve;
  nVars: number;
  nPublic: number;
  constraints: number;
  entries: Entry[];
}

/** From circom's `.r1cs` file to a `.zkey` file. */
export async function makeKey(r1cs: Uint8Array): Promise<Bytes> {
  const { curve, nVars, nPublic, constraints, entries } = readR1cs(r1cs);
  const r = GROUP_ORDERS[curve];
  const { alpha, beta, gamma, delta } = TRAPDOOR;
  // A row for each public signal keeps their polynomials independent.
  for (let signal = 0; signal <= nPublic; signal++) {
    entries.push({ matrix: 0, constraint: constraints + signal, signal, value: 1n });
  }
  const domainSize = 2 ** Math.ceil(Math.log2(constraints + nPublic + 1));

  const lagrange = lagrangeAtTau(domainSize, r);
  const [a, b, c] = [0, 1, 2].map(() => Array<bigint>(nVars).fill(0n));
  for (const { matrix, constraint, signal, value } of entries) {
    const polynomials = [a, b, c][matrix];
    polynomials[signal] = (polynomials[signal] + value * lagrange[constraint]) % r;
  }
  const mixed = a.map((_, i) => beta * a[i] + alpha * b[i] + c[i]);
  const over = (values: bigint[], divisor: bigint): bigint[] => {
    const inverse = power(divisor, r - 2n, r);
    return values.map((value) => (value * inverse) % r);
  };
  const oddLagrange = lagrangeAtTau(2 * domainSize, r).filter((_, i) => i % 2 === 1);

  const kept = entries.filter(({ matrix }) => matrix < 2);
  const coefficients = new Uint8Array(kept.length * COEFFICIENT_BYTES);
  for (const [i, { matrix, constraint, signal, value }] of kept.entries()) {
    writeCoefficient(coefficients, i, [matrix, constraint, signal], coefficientValue(value, curve));
  }
  const groups = await groupsOf(curve);
  await using engine = (await (await CURVE_ENTRIES[curve]()).createEngine()) as PairingEngine;
  const options = { format: "snarkjs", reduce: true } as const;
  const inG1 = (scalars: bigint[]): Promise<Bytes> =>
    engine.g1.multiples(multiple(groups.G1, 1n), scalars, options);
  const inG2 = (scalars: bigint[]): Promise<Bytes> =>
    engine.g2.multiples(multiple(groups.G2, 1n), scalars, options);
  const points = {
    ic: await inG1(over(mixed.slice(0, nPublic + 1), gamma)),
    a: await inG1(a),
    b1: await inG1(b),
    b2: await inG2(b),
    c: await inG1(over(mixed.slice(nPublic + 1), delta)),
    h: await inG1(over(oddLagrange, delta)),
  };
  return concat(zkeyPieces(groups, { curve, nVars, nPublic, domainSize, coefficients, points }));
}

/** L_i(tau) = x_i (tau^n - 1) / (n (tau - x_i)), with one inversion for all. */
function lagrangeAtTau(n: number, r: bigint): bigint[] {
  const { tau } = TRAPDOOR;
  const root = rootOfUnity(5n, n, r);
  const [roots, products] = [[1n], [1n]];
  for (let i = 0; i < n; i++) {
    roots.push((roots[i] * root) % r);
    products.push((products[i] * (r + tau - roots[i])) % r);
  }
  let factor = (power(products[n] * BigInt(n), r - 2n, r) * (power(tau, BigInt(n), r) - 1n)) % r;
  const values = Array<bigint>(n);
  for (let i = n - 1; i >= 0; i--) {
    values[i] = (((factor * products[i]) % r) * roots[i]) % r;
    factor = (factor * (r + tau - roots[i])) % r;
  }
  return values;
}

function readR1cs(file: Uint8Array): System {
  const view = viewOf(file);
  const sections = new Map<number, number>();
  for (let at = 12; at < file.length; at += 12 + view.getUint32(at + 4, true)) {
    sections.set(view.getUint32(at, true), at + 12);
  }
  let at = (sections.get(1) as number) + 4;
  const take = (bytes: number): number => {
    at += bytes;
    return at - bytes;
  };
  const u32 = (): number => view.getUint32(take(4), true);
  const scalar = (): bigint => readInteger(view, take(32), 32);
  const curve = curveWithOrder({ width: 32, value: scalar() }) as SnarkjsCurve;
  const [nVars, outputs, publicInputs, , , , constraints] = Array.from({ length: 7 }, u32);
  at = sections.get(2) as number;
  const entries: Entry[] = [];
  for (let constraint = 0; constraint < constraints; constraint++) {
    for (const matrix of [0, 1, 2]) {
      for (let left = u32(); left > 0; left--)
        entries.push({ matrix, constraint, signal: u32(), value: scalar() });
    }
  }
  return { curve, nVars, nPublic: outputs + publicInputs, constraints, entries };
}
