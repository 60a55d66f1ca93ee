import type { Engine } from "../types.ts";
import { type FfBuffer, type FfField, PAGE_BYTES, withRange } from "./ffjavascript.ts";

/**
 * snarkjs's root of unity for these `count` values, if the engine can transform them. It cannot take a list of
 * elements, more than a page, or twice the field's largest length, for which snarkjs joins two cosets.
 */
export function rootFor(field: FfField, values: FfBuffer, count = 0): bigint | undefined {
  const root = field.w[Math.log2(count)];
  return root && values.byteLength <= PAGE_BYTES ? field.toObject(root) : undefined;
}

/** A transform is linear, so Montgomery forms go through it as they are, and come out as Montgomery forms. */
export function fft(
  engine: Engine,
  values: FfBuffer,
  options: { root: bigint; inverse: boolean },
): Promise<Uint8Array> {
  return withRange(values, 0, values.byteLength, (range) =>
    engine.fr.ntt(range, { ...options, scalarFormat: "le", reduce: true }),
  );
}
