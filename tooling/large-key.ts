/**
 * A BN254 key of any size, with one witness. A real setup takes a scalar multiplication for each point. These
 * points are seeded multiples of the generator instead, and the trapdoor solves for the first of B and of IC,
 * so that this witness's proof verifies. It does so only if every product, transform and MSM is right.
 */

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createEngine } from "msm-wasm/bn254";
import { expectedSum, generatePoints, generateScalars } from "msm-wasm/testing";
import { readInteger, scalarBytes, writeInteger } from "../js/input/bigint.ts";
import { concat, viewOf } from "../js/util/bytes.ts";
import { toWtns } from "../js/witness/wtns.ts";
import { power, rootOfUnity } from "./modular.ts";
import {
  COEFFICIENT_BYTES,
  coefficientValue,
  groupsOf,
  multiple,
  type PointGroup,
  TRAPDOOR,
  writeCoefficient,
  zkeyPieces,
} from "./zkey.ts";

type Engine = Awaited<ReturnType<typeof createEngine>>;
type Group = Engine["g1"] | Engine["g2"];

const curve = "bn254";
/** Row i is w[i] in A, and this times w[i + 1] in B. */
const FACTOR = 3n ** 100n;
/** The logarithm that the proof's point B is given. */
const LOG_OF_B = 23n ** 43n;
const SEEDS = { a: 1, b: 2, c: 3, h: 4 };

/** Writes a key of 2^`bits` constraints and as many signals, one of them public. Gives the files' paths. */
export async function makeLargeKey(bits: number, folder: string): Promise<{ zkey: string; wtns: string }> {
  const paths = { zkey: join(folder, `large-${bits}.zkey`), wtns: join(folder, `large-${bits}.wtns`) };
  const engine = await createEngine();
  try {
    const witness = await generateScalars(engine.g1, { n: 2 ** bits });
    witness.set(scalarBytes(1n));
    await writeFile(paths.wtns, toWtns(witness, engine.fr.order));
    await writeFile(paths.zkey, await keyFor(engine, witness));
    return paths;
  } finally {
    await engine.dispose();
  }
}

async function keyFor(engine: Engine, witness: Uint8Array): Promise<Uint8Array[]> {
  const n = witness.length / 32;
  const r = engine.fr.order;
  const { alpha, beta, gamma, delta } = TRAPDOOR;
  const groups = await groupsOf(curve);
  const { G1, G2 } = groups;
  const query = async (
    group: Group,
    seed: number,
    scalars: Uint8Array,
  ): Promise<[Uint8Array, Uint8Array]> => [
    await generatePoints(group as Engine["g1"], { n: scalars.length / 32, seed, format: "snarkjs" }),
    await expectedSum(group as Engine["g1"], { seed, scalars, output: "snarkjs" }),
  ];
  const solvedB = async (group: Group, theirs: PointGroup): Promise<Uint8Array> => {
    const [points, sum] = await query(group, SEEDS.b, witness);
    const others = minus(theirs, sum, points.subarray(0, sum.length));
    points.set(theirs.toAffine(minus(theirs, multiple(theirs, (r + LOG_OF_B - beta) % r), others)));
    return points;
  };
  const [a, sumOfA] = await query(engine.g1, SEEDS.a, witness);
  const [c, sumOfC] = await query(engine.g1, SEEDS.c, witness.subarray(64));
  const [h, sumOfH] = await query(engine.g1, SEEDS.h, await quotient(engine, witness));

  // A B = alpha beta + X gamma + C delta, where X = IC[0] + w[1] IC[1], and IC[1] is the generator.
  const product = G1.timesScalar(G1.add(multiple(G1, alpha), sumOfA), LOG_OF_B);
  const known = G1.add(multiple(G1, (alpha * beta) % r), G1.timesScalar(G1.add(sumOfC, sumOfH), delta));
  const x = G1.timesScalar(minus(G1, product, known), power(gamma, r - 2n, r));
  const ic = concat([
    G1.toAffine(minus(G1, x, multiple(G1, readInteger(viewOf(witness), 32, 32)))),
    multiple(G1, 1n),
  ]);

  const coefficients = new Uint8Array(2 * n * COEFFICIENT_BYTES);
  const values = [1n, FACTOR].map((value) => coefficientValue(value, curve));
  for (let i = 0; i < 2 * n; i++)
    writeCoefficient(coefficients, i, [i % 2, i >> 1, ((i + 1) >> 1) % n], values[i % 2]);
  const points = { ic, a, b1: await solvedB(engine.g1, G1), b2: await solvedB(engine.g2, G2), c, h };
  return zkeyPieces(groups, { curve, nVars: n, nPublic: 1, domainSize: n, coefficients, points });
}

async function quotient({ fr }: Engine, witness: Uint8Array): Promise<Uint8Array> {
  const r = fr.order;
  const zip = (vectors: Uint8Array[], formula: (...values: bigint[]) => bigint): Uint8Array => {
    const [views, result] = [vectors.map(viewOf), new Uint8Array(witness.length)];
    const output = viewOf(result);
    for (let at = 0; at < result.length; at += 32) {
      writeInteger(output, at, 32, formula(...views.map((view) => readInteger(view, at, 32))) % r);
    }
    return result;
  };
  const b = zip([concat([witness.subarray(32), witness.subarray(0, 32)])], (next) => FACTOR * next);
  const rows = [witness, b, zip([witness, b], (x, y) => x * y)];
  const shift = rootOfUnity(5n, witness.length / 16, r);
  return zip(
    await fr.nttAll(await fr.nttAll(rows, { inverse: true }), { shift }),
    (x, y, z) => x * y + r - z,
  );
}

/** ffjavascript's own subtraction has the wrong sign if only the first point is affine. */
function minus(group: PointGroup, p: Uint8Array, q: Uint8Array): Uint8Array {
  return group.add(p, group.neg(q));
}
