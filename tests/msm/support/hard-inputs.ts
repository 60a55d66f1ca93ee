// Scalars and bases at which recoders and accumulators are known to go wrong.
import { distinctLogs } from "./engine.ts";
import { range } from "./random.ts";

const abs = (value) => (value < 0n ? -value : value);
const bitLength = (value) => value.toString(2).length;

/** Both primitive cube roots of unity modulo r. The endomorphism multiplies by one of them. */
function eigenvalues({ Fr, order }) {
  for (let base = 2n; ; base++) {
    const root = Fr.pow(base, (order - 1n) / 3n);
    if (root !== 1n) return [root, Fr.sqr(root)];
  }
}

/** The entries of the short lattice vectors that Euclid's algorithm finds for a GLV split. */
function latticeEntries(order, lambda) {
  let [previous, current] = [
    [order, 0n],
    [lambda, 1n],
  ];
  const advance = () => {
    const quotient = previous[0] / current[0];
    [previous, current] = [current, previous.map((entry, i) => entry - quotient * current[i])];
  };
  while (current[0] ** 2n >= order) advance();
  const entries = [...previous, ...current];
  advance();
  return [...entries, ...current].map(abs).filter((entry) => entry > 0n);
}

/** Scalars beside the eigenvalues, r / 2, and the steps of k * entry / r, rounded or floored. */
export function glvScalars(group) {
  const { order, Fr } = group;
  const centres = eigenvalues(group).flatMap((lambda) => {
    const steps = latticeEntries(order, lambda).flatMap((entry) =>
      [1n, 2n, entry, 2n * entry - 1n].map((halves) => (halves * order) / (2n * entry)),
    );
    return [lambda, order - lambda, ...steps];
  });
  const scalars = [order / 2n, 1n << 127n, 1n << 128n, ...centres].flatMap((k) => [k - 1n, k, k + 1n]);
  return [...new Set(scalars.map((scalar) => Fr.create(scalar)))];
}

/** Digits at the limits of a signed window, repeated through a whole scalar and through both GLV halves. */
export function digitScalars(group, window) {
  const { order, Fr } = group;
  const bits = bitLength(order);
  const half = 1n << BigInt(window - 1);
  const repeated = [half - 1n, half, half + 1n, 2n * half - 1n].map((digit) =>
    range(0, Math.ceil(bits / window)).reduce((sum, i) => sum | (digit << BigInt(i * window)), 0n),
  );
  const cutTo = (length) => repeated.map((value) => BigInt.asUintN(length, value));
  const halves = [...cutTo(125), ...cutTo(127)];
  const split = eigenvalues(group).flatMap((lambda) => halves.map((value) => value + lambda * value));
  const top = 1n << BigInt(bits - 1);
  const scalars = [...cutTo(bits - 1), ...cutTo(bits - 2), ...split, top, -1n, order / 2n, order / 2n + 1n];
  return scalars.map((scalar) => Fr.create(scalar));
}

/** The same bases with infinity first, last, in each of six lanes, in half the slots and in all. */
export function infinityPatterns(group, n) {
  const patterns = {
    first: (i) => i === 0,
    last: (i) => i === n - 1,
    ...Object.fromEntries(range(0, 6).map((lane) => [`in lane ${lane}`, (i) => i % 12 === lane])),
    "in every other slot": (i) => i % 2 === 0,
    "in the first half": (i) => i < n / 2,
    everywhere: () => true,
  };
  return Object.entries(patterns).map(([where, isInfinity]) => ({
    label: `infinity ${where}`,
    logs: distinctLogs(group, n).map((log, i) => (isInfinity(i) ? 0n : log)),
  }));
}
