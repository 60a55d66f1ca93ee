import { SCALAR_BYTES } from "../input/scalars.ts";
import { bytesOf, type FileSource, openFile, type ReadOptions } from "../source/file.ts";
import type { Curve } from "../types.ts";
import { asBytes, concat, wipe } from "../util/bytes.ts";
import { Container } from "./container.ts";
import { curveWithOrder } from "./moduli.ts";

export interface Wtns {
  /** The curve whose group order is the witness's prime. */
  curve: Curve;
  scalarFormat: "le";
  scalars: Uint8Array;
}

/** Reads a circom witness. It is secret, so it never goes into a `Blob`, and stray copies are wiped. */
export async function readWtns(source: FileSource, options?: ReadOptions): Promise<Wtns> {
  const signal = options?.signal;
  const copies: Uint8Array[] = [];
  const held = (bytes: Uint8Array): Uint8Array => {
    copies.push(bytes);
    return bytes;
  };
  const keep = async (pieces: AsyncIterable<Uint8Array>): Promise<Uint8Array> => {
    // A download may start again.
    copies.splice(0).forEach(wipe);
    for await (const piece of pieces) held(piece);
    return held(concat(copies));
  };
  try {
    const bytes = asBytes(source);
    const content = await openFile(bytes ? held(bytes.slice()) : source, options, keep);
    const file = await Container.open(content, "wtns");
    const fields = await file.header(1);
    const curve = curveWithOrder(fields.modulus());
    const section = file.records(2, "witness", fields.u32(), SCALAR_BYTES);
    const view = asBytes(section);
    if (!view) return { curve, scalarFormat: "le", scalars: await bytesOf(section, signal) };
    // The last copy holds the result, and nothing else once the rest of it is wiped.
    const whole = copies.pop() as Uint8Array;
    const start = view.byteOffset - whole.byteOffset;
    copies.push(whole.subarray(0, start), whole.subarray(start + view.length));
    return { curve, scalarFormat: "le", scalars: view };
  } finally {
    copies.forEach(wipe);
  }
}
