import { accelerate } from "msm-wasm/snarkjs";
import * as snarkjs from "snarkjs";

export const newCurve = (name) => snarkjs.curves.getCurveFromName(name, { singleThread: true });

/** A single-threaded curve that is made before `accelerate` stays stock, and one made afterwards is patched. */
export async function stockAndPatched(curve, options) {
  const stock = await newCurve(curve);
  const boost = await accelerate(snarkjs, { curve, ...options });
  return { stock, boost, patched: await newCurve(curve) };
}
