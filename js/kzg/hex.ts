/** Hex by way of its character codes. Reading a blob's string character by character took a third of a verification. */
import type { Bytes } from "../util/bytes.ts";

const DIGITS = "0123456789abcdef";
/** For each byte of UTF-8, its digit, or -1. */
const VALUES = Int8Array.from({ length: 256 }, (_, code) =>
  DIGITS.indexOf(String.fromCharCode(code).toLowerCase()),
);

export function toHex(bytes: Uint8Array): string {
  const codes = new Uint8Array(2 * bytes.length);
  for (let i = 0; i < bytes.length; i++) {
    codes[2 * i] = DIGITS.charCodeAt(bytes[i] >> 4);
    codes[2 * i + 1] = DIGITS.charCodeAt(bytes[i] & 15);
  }
  return `0x${new TextDecoder().decode(codes)}`;
}

/** For an even number of characters. `undefined` unless all are digits. */
export function fromHex(digits: string): Bytes | undefined {
  const [codes, bytes] = [new TextEncoder().encode(digits), new Uint8Array(digits.length / 2)];
  let all = 0;
  for (let i = 0; i < bytes.length; i++) {
    const byte = (VALUES[codes[2 * i]] << 4) | VALUES[codes[2 * i + 1]];
    bytes[i] = byte;
    all |= byte;
  }
  return all < 0 ? undefined : bytes;
}
