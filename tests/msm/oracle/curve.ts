// Textbook affine arithmetic on y^2 = x^3 + b in BigInt. It shares nothing with the wasm.
// Every coordinate is a pair [c0, c1], with c1 = 0 on G1. Infinity is null.
import { Field, FpIsSquare } from "@noble/curves/abstract/modular.js";

/** Fp[u] / (u^2 - nonResidue). Degree 1 confines square roots to Fp. */
function quadraticField(p, nonResidue, degree) {
  const Fp = Field(p);
  const reduce = (c0, c1) => [Fp.create(c0), Fp.create(c1)];
  const norm = ([c0, c1]) => Fp.create(c0 * c0 - nonResidue * c1 * c1);
  const mul = (a, b) => reduce(a[0] * b[0] + nonResidue * a[1] * b[1], a[0] * b[1] + a[1] * b[0]);
  const baseRoot = (value) => (FpIsSquare(Fp, value) ? Fp.sqrt(value) : undefined);

  function sqrt(a) {
    if (a[1] === 0n) {
      const root = baseRoot(a[0]);
      if (root !== undefined) return [root, 0n];
      return degree === 2 ? [0n, Fp.sqrt(Fp.div(a[0], Fp.create(nonResidue)))] : undefined;
    }
    const length = baseRoot(norm(a));
    if (length === undefined) return undefined;
    const c0 = baseRoot(Fp.div(Fp.add(a[0], length), 2n)) ?? Fp.sqrt(Fp.div(Fp.sub(a[0], length), 2n));
    return [c0, Fp.div(a[1], Fp.add(c0, c0))];
  }

  return {
    add: (a, b) => reduce(a[0] + b[0], a[1] + b[1]),
    sub: (a, b) => reduce(a[0] - b[0], a[1] - b[1]),
    neg: (a) => reduce(-a[0], -a[1]),
    equal: (a, b) => a[0] === b[0] && a[1] === b[1],
    mul,
    div(a, b) {
      const scale = Fp.inv(norm(b));
      return mul(a, reduce(b[0] * scale, -b[1] * scale));
    },
    sqrt,
  };
}

const TABLE_BITS = 6n;
const TABLE_ROW = 1 << Number(TABLE_BITS);

export function weierstrassCurve({ p, order, nonResidue = 0n, generator }) {
  const degree = nonResidue === 0n ? 1 : 2;
  const F = quadraticField(p, nonResidue, degree);
  const cube = (x) => F.mul(x, F.mul(x, x));
  const b = F.sub(F.mul(generator.y, generator.y), cube(generator.x));
  const Fr = Field(order);

  const negate = (point) => point && { x: point.x, y: F.neg(point.y) };

  function add(P, Q) {
    if (!P || !Q) return P ?? Q;
    const sameX = F.equal(P.x, Q.x);
    if (sameX && F.equal(P.y, F.neg(Q.y))) return null;
    const slope = sameX
      ? F.div(F.mul([3n, 0n], F.mul(P.x, P.x)), F.add(P.y, P.y))
      : F.div(F.sub(Q.y, P.y), F.sub(Q.x, P.x));
    const x = F.sub(F.mul(slope, slope), F.add(P.x, Q.x));
    return { x, y: F.sub(F.mul(slope, F.sub(P.x, x)), P.y) };
  }

  /** Takes any point of the curve, so it never reduces k. */
  function multiply(point, k) {
    let sum = null;
    for (const bit of k.toString(2)) sum = add(add(sum, sum), bit === "1" ? point : null);
    return sum;
  }

  const table = [];
  function tableRow(index) {
    if (!table[index]) {
      const unit = index === 0 ? generator : tableRow(index - 1)[TABLE_ROW];
      const row = [null];
      while (row.length <= TABLE_ROW) row.push(add(row.at(-1), unit));
      table[index] = row;
    }
    return table[index];
  }

  const known = new Map();

  /** The point whose discrete logarithm is `log`. */
  function pointOf(log) {
    const reduced = Fr.create(log);
    if (!known.has(reduced)) {
      let sum = null;
      for (let rest = reduced, index = 0; rest > 0n; rest >>= TABLE_BITS, index++) {
        sum = add(sum, tableRow(index)[Number(rest % BigInt(TABLE_ROW))]);
      }
      known.set(reduced, sum);
    }
    return known.get(reduced);
  }

  /** The logarithms first, first + step, ..., whose points then cost one addition each. */
  function progression(first, step, n) {
    const logs = Array.from({ length: n }, (_, i) => Fr.create(first + BigInt(i) * step));
    for (let i = 1; i < n; i++) {
      if (!known.has(logs[i])) known.set(logs[i], add(pointOf(logs[i - 1]), pointOf(step)));
    }
    return logs;
  }

  /** A point of the curve with this x, in the subgroup or not, if there is one. */
  function lift(x) {
    const y = F.sqrt(F.add(cube(x), b));
    return y && { x, y };
  }

  return { p, order, degree, generator, Fr, negate, add, multiply, pointOf, progression, lift };
}
