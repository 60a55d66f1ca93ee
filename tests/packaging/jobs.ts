import { groupNamed } from "../msm/oracle/groups.ts";

const DISTINCT_POINTS = 61;
const LENGTH = 2048;
const SEED = 0x9e3779b97f4a7c15f39cc0605cedc834n;

/** A job for the test apps' `compute`, and the report that it should give, by BigInt arithmetic. */
export function jobFor(name = "bn254/g1", options = {}) {
  const { curve, group, degree, Fr, pointOf, progression } = groupNamed(name);
  const coordinate = ([c0, c1]) => (degree === 1 ? `${c0}` : { c0: `${c0}`, c1: `${c1}` });
  const spell = ({ x, y }) => ({ x: coordinate(x), y: coordinate(y) });

  const logs = progression(SEED, SEED + 1n, DISTINCT_POINTS);
  const points = [];
  const scalars = [];
  let sumLog = 0n;
  for (let i = 0, scalar = SEED; i < LENGTH; i++, scalar = Fr.mul(scalar, SEED)) {
    const log = logs[i % DISTINCT_POINTS];
    points.push(spell(pointOf(log)));
    scalars.push(`${scalar}`);
    sumLog += log * scalar;
  }
  const sum = spell(pointOf(sumLog));
  return {
    job: { curve, group, points, scalars, options: { threads: 2, ...options } },
    reportIn: (mode) => ({ sum, curve, mode, threadsUsed: mode === "inline" ? 1 : 2 }),
  };
}

/** The mode that a page gets by default. */
export const modeOfPage = (isolated) => (isolated ? "shared" : "sharded");
