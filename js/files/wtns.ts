import { SCALAR_BYTES } from "../input/scalars.ts";
import type { Curve } from "../types.ts";
import { Container } from "./container.ts";
import { curveWithOrder } from "./moduli.ts";
import { bytesOf, type FileSource } from "./source.ts";

export interface Wtns {
  /** The curve whose group order is the witness's prime. */
  curve: Curve;
  scalarFormat: "le";
  scalars: Uint8Array;
}

/** Reads a circom witness. */
export async function readWtns(source: FileSource): Promise<Wtns> {
  const file = await Container.open(source, "wtns");
  const fields = await file.header(1);
  const curve = curveWithOrder(fields.modulus());
  const scalars = await bytesOf(file.records(2, "witness", fields.u32(), SCALAR_BYTES));
  return { curve, scalarFormat: "le", scalars };
}
