import { writeInteger } from "../input/bigint.ts";
import { SCALAR_BYTES } from "../input/scalars.ts";
import { type Bytes, viewOf } from "../util/bytes.ts";

const VERSION = 2;
const HEADER_BYTES = 76;

/** A `.wtns` file with a copy of these scalars. */
export function toWtns(scalars: Uint8Array, prime: bigint): Bytes {
  const file = new Uint8Array(HEADER_BYTES + scalars.length);
  const view = viewOf(file);
  let at = new TextEncoder().encodeInto("wtns", file).written;
  const u32 = (value: number): void => {
    view.setUint32(at, value, true);
    at += 4;
  };
  const integer = (bytes: number, value: bigint): void => {
    writeInteger(view, at, bytes, value);
    at += bytes;
  };
  const section = (id: number, size: number): void => {
    u32(id);
    integer(8, BigInt(size));
  };
  u32(VERSION);
  u32(2);
  section(1, 4 + SCALAR_BYTES + 4);
  u32(SCALAR_BYTES);
  integer(SCALAR_BYTES, prime);
  u32(scalars.length / SCALAR_BYTES);
  section(2, scalars.length);
  file.set(scalars, at);
  return file;
}
