// The calls of a ceremony, which take many points and give as many.

import { SCALAR_BYTES } from "../input/scalars.ts";
import type { Group, ScalarField, Validation, Vector } from "../types.ts";
import { inParts } from "../util/parts.ts";
import { type FfBuffer, type FfGroup, PAGE_BYTES, type PointType, withRange } from "./ffjavascript.ts";

export interface Batch {
  group: FfGroup;
  points: FfBuffer;
  inType: PointType;
  outType: PointType;
}

/** The number of points, if they are whole records of bytes that fit a page in either type. */
export function countOf({ group, points, inType }: Batch): number | undefined {
  const count = points.byteLength / (group.F.n8 * (inType === "jacobian" ? 3 : 2));
  return Number.isInteger(count) && count * 3 * group.F.n8 <= PAGE_BYTES ? count : undefined;
}

/** Only bellman's files bring Jacobian points, so snarkjs converts those itself. */
export async function asAffine(
  { group, points, inType, outType }: Batch,
  map: (points: Uint8Array) => Promise<Uint8Array>,
): Promise<Uint8Array> {
  const results = await withRange(points, 0, points.byteLength, async (given) =>
    map(inType === "jacobian" ? await group.batchToAffine(given) : given),
  );
  return outType === "jacobian" ? group.batchToJacobian(results) : results;
}

/**
 * first, first * ratio, first * ratio^2 and so on, from Montgomery forms. These are a contribution's secret, so
 * they never become `bigint`s, which `fr.powers` takes and nobody can wipe.
 */
export async function progression(
  fr: ScalarField,
  first: Uint8Array,
  ratio: Uint8Array,
  count: number,
): Promise<Vector> {
  const bytes = new Uint8Array((count + 1) * SCALAR_BYTES);
  for (let i = 0; i <= count; i++) bytes.set(i === 0 ? first : ratio, i * SCALAR_BYTES);
  const factors = await fr
    .vector(bytes, { scalarFormat: "montgomery", reduce: true })
    .finally(() => bytes.fill(0));
  const products = await factors.runningProduct().finally(factors.dispose);
  return products.slice(1).finally(products.dispose);
}

/** The element-wise multiples, in as few parts as the engine's memory allows. */
export async function scale(
  group: Group,
  points: Uint8Array,
  factors: Vector,
  validate: Validation,
): Promise<Uint8Array> {
  const size = points.length / factors.length;
  const results = new Uint8Array(points.length);
  const parts = inParts({ to: factors.length, most: factors.length }, async (start, end) => {
    const part = await factors.slice(start, end);
    const scaling = group.scale(points.subarray(start * size, end * size), part, {
      format: "snarkjs",
      validate,
    });
    return { start, records: await scaling.finally(part.dispose) };
  });
  for await (const { start, records } of parts) results.set(records, start * size);
  return results;
}
