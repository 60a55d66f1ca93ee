// The configurations that the shared suite runs on: every pair of settings that bear on each other,
// among the modules that are built. Under MSM_FULL, also every combination of all but the number of threads.
import { describe } from "vitest";
import { backends, isBuilt } from "../../support/builds.ts";
import { full } from "../../support/environment.ts";
import { groups } from "../oracle/groups.ts";
import { shuffled } from "./random.ts";

export { backends };

const LONG_SWEEP = 50;

export const hasEdwards = (group) => group.formats.includes("edwards");

/** Without `fma`, a wide G2 takes twice as long as BN254's, which has the same formulas. */
const isSlow = (group, backend = "fma") => group.name === "bls12-377/g2" && backend !== "fma";

const exists = ({ group, backend, mode, threads, accumulator, glv }) =>
  isBuilt({ curve: group.curve, backend, mode }) &&
  (full || !isSlow(group, backend)) &&
  !(mode === "inline" && threads > 1) &&
  !(accumulator === "edwards" && (glv || !hasEdwards(group)));

function product(axes) {
  return Object.entries(axes).reduce(
    (rows, [axis, values]) => rows.flatMap((row) => values.map((value) => ({ ...row, [axis]: value }))),
    [{}],
  );
}

const settingsOf = (row) => Object.entries(row).map(([axis, value]) => value.name ?? `${axis}=${value}`);

/** Every group occurs. Those of one degree share their formulas, and all share the code for modes and threads. */
function casesOf({ group, ...others }) {
  const settings = settingsOf(others);
  const arithmetic = settings.filter((setting) => !/^(mode|threads)=/.test(setting));
  return [
    [group.name, ...(full ? settings.filter((setting) => !setting.startsWith("threads=")) : [])].join(" "),
    ...arithmetic.map((setting) => `degree=${group.degree} ${setting}`),
    ...settings.flatMap((first, i) => settings.slice(i + 1).map((second) => `${first} ${second}`)),
  ];
}

/** Greedily picks rows until every case that can occur does. */
function cover(rows) {
  const candidates = shuffled(rows, "matrix").map((row) => ({ row, cases: casesOf(row) }));
  const missing = new Set(candidates.flatMap(({ cases }) => cases));
  const chosen = new Set();
  while (missing.size > 0) {
    const gains = candidates.map(({ cases }) => cases.filter((one) => missing.has(one)).length);
    const best = candidates[gains.indexOf(Math.max(...gains))];
    for (const one of best.cases) missing.delete(one);
    chosen.add(best.row);
  }
  return rows.filter((row) => chosen.has(row));
}

/**
 * Declares a suite for each configuration of the groups and `axes`. Its `share(items)` deals a sweep out
 * among the configurations of one group, and a long one among all. Under MSM_FULL, each group, backend and path
 * gets all of it.
 */
export function describeMatrix(axes, suite) {
  const rows = cover(product({ group: groups, ...axes }).filter(exists));
  const fixed = full ? ["group", "backend", "accumulator", "glv", "method"] : ["group"];
  for (const row of rows) {
    const peers = rows.filter((other) => fixed.every((axis) => other[axis] === row[axis]));
    function share(items) {
      const takers = !full && items.length > LONG_SWEEP ? rows : peers;
      return items.filter((_, i) => takers[i % takers.length] === row);
    }
    describe(settingsOf(row).join(" "), () => suite({ ...row, share }));
  }
}

export const engineAxes = { backend: backends, mode: ["shared", "sharded", "inline"], threads: [1, 2, 3, 8] };
export const accumulators = ["edwards", "xyzz", "affine"];
export const accumulatorsOf = (group) => accumulators.filter((accumulator) => exists({ group, accumulator }));
export const distributions = ["uniform", "witness", "bits", "equal", "few", "small", "negative"];
