import { SCALAR_BYTES } from "../input/scalars.ts";
import { bytesOf, type FileSource, type ReadOptions } from "../source/file.ts";
import type { Curve } from "../types.ts";
import { Container } from "./container.ts";
import { curveWithOrder } from "./moduli.ts";

export interface Wtns {
  /** The curve whose group order is the witness's prime. */
  curve: Curve;
  scalarFormat: "le";
  scalars: Uint8Array;
}

/** Reads a circom witness. */
export async function readWtns(source: FileSource, options?: ReadOptions): Promise<Wtns> {
  const file = await Container.open(source, "wtns", options);
  const fields = await file.header(1);
  const curve = curveWithOrder(fields.modulus());
  const scalars = await bytesOf(file.records(2, "witness", fields.u32(), SCALAR_BYTES), options?.signal);
  return { curve, scalarFormat: "le", scalars };
}
