// Records that no decoder may accept, and points that no subgroup check may.
import { numberToBytesLE } from "@noble/curves/utils.js";
import { concat, encodePoint, hasTwoSpareBits, isCompressed } from "../msm/oracle/encode.ts";
import { distinctLogs, pointsOf } from "../msm/support/engine.ts";
import { range } from "../msm/support/random.ts";

/** `n` good points in `format`, with the records of `planted`, by index, in place of some. */
export function plant(group, format, n, planted) {
  const records = distinctLogs(group, n).map((log, i) => planted[i] ?? pointsOf(group, [log], format));
  return format === "bigint" ? records.flat() : concat(records);
}

function firstX(group, isWanted) {
  for (let c0 = 2n; ; c0++) {
    const x = [c0, BigInt(group.degree - 1)];
    if (isWanted(group.lift(x))) return x;
  }
}

/** One record for each integer in the format, with p in its place. */
export function recordsOutOfRange(group, format) {
  const { generator, degree, fieldBytes, p } = group;
  const good = encodePoint(group, format, generator);
  return range(0, isCompressed(format) ? degree : 2 * degree).map((slot) => {
    if (format === "snarkjs" || format === "edwards") {
      const start = slot * fieldBytes;
      return concat([
        good.subarray(0, start),
        numberToBytesLE(p, fieldBytes),
        good.subarray(start + fieldBytes),
      ]);
    }
    const axis = slot < degree ? "x" : "y";
    return encodePoint(group, format, { ...generator, [axis]: generator[axis].with(slot % degree, p) });
  });
}

export function recordOffCurve(group, format) {
  return encodePoint(group, format, { x: firstX(group, (point) => !point), y: [1n, 0n] });
}

export const pointOffSubgroup = (group) => group.lift(firstX(group, Boolean));

/** Points whose order divides the cofactor, the smallest orders included. */
export function torsionPoints(group) {
  const points = { "the cofactor's order": group.multiply(pointOffSubgroup(group), group.order) };
  const onXAxis = (x) => group.lift([x, 0n]);
  if (group.name === "bls12-377/g1") points["order 2"] = onXAxis(group.p - 1n);
  if (group.curve.startsWith("bls") && group.degree === 1) points["order 3"] = onXAxis(0n);
  return Object.entries(points);
}

/** Records whose flags or padding the format forbids, by what is wrong with them. */
export function recordsWithBadFlags(group, format) {
  const finite = encodePoint(group, format, group.generator);
  const infinity = encodePoint(group, format, null);
  const set = (bytes, at, bits) => bytes.with(at, bytes.at(at) | bits);
  const owner = format.replace("-compressed", "");

  if (format === "evm")
    return group.curve === "bn254"
      ? {}
      : { "padding in x": set(finite, 15, 1), "padding in y": set(finite, -64, 1) };
  if (["bigint", "snarkjs", "edwards"].includes(format)) return {};
  if (group.curve === "bls12-381" || owner === "gnark") {
    const zcashLike = group.curve !== "bn254";
    return {
      "the other compression": finite.with(
        0,
        isCompressed(format) ? finite[0] & (zcashLike ? 0x1f : 0x3f) : finite[0] | 0x80,
      ),
      ...(zcashLike && { "a signed infinity": set(infinity, 0, 0x20) }),
      ...(zcashLike && !isCompressed(format) && { "a sign without compression": set(finite, 0, 0x20) }),
      ...((zcashLike || isCompressed(format)) && { "an infinity with coordinates": set(infinity, -1, 1) }),
    };
  }
  if (owner === "halo2" && !hasTwoSpareBits(group)) return {};
  return {
    "a signed infinity": set(infinity, -1, 0xc0),
    ...(isCompressed(format) && { "an infinity with coordinates": set(infinity, 0, 1) }),
  };
}
