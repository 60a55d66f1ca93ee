import { createCipheriv, createHash } from "node:crypto";
import { bls12_381 } from "@noble/curves/bls12-381.js";
import { MsmError } from "msm-wasm/kzg";
import { builds, backends as runnable } from "../support/builds.ts";

export const { G1, G2 } = bls12_381;
export const R = bls12_381.fields.Fr.ORDER;
export const backends = runnable.filter((backend) => builds.some(({ name }) => name === `kzg.${backend}`));

export const range = (length, start = 0) => Array.from({ length }, (_, i) => start + i);
export const hex = (bytes) => `0x${Buffer.from(bytes).toString("hex")}`;
export const bytes = (text) => new Uint8Array(Buffer.from(text.slice(2), "hex"));
export const element = (value) => bytes(`0x${value.toString(16).padStart(64, "0")}`);

export const IDENTITY = bytes("0xc0".padEnd(98, "0"));
/** (0, 2) has the order three. */
export const OUTSIDE_SUBGROUP = bytes("0x80".padEnd(98, "0"));
export const OFF_CURVE = bytes(`${"0x80".padEnd(96, "0")}01`);

export function randomBytes(seed, length) {
  const key = createHash("sha256").update(String(seed)).digest();
  return new Uint8Array(createCipheriv("aes-256-ctr", key, Buffer.alloc(16)).update(Buffer.alloc(length)));
}

export const randomBlob = (seed) =>
  randomBytes(seed, 131_072).map((byte, i) => (i % 32 ? byte : byte % 0x73));
export const blobOf = (value) => new Uint8Array(Buffer.concat(range(4096).map((i) => element(value(i)))));

/** The point plus so many times the generator. */
export function shifted(point, times) {
  const step = G1.Point.BASE.multiply((times + R) % R);
  return (hex(point) === hex(IDENTITY) ? step : G1.Point.fromBytes(point).add(step)).toBytes();
}

export function refusalOf(call) {
  try {
    call();
  } catch (error) {
    if (!(error instanceof MsmError)) throw error;
    return { code: error.code, index: error.index, message: error.message };
  }
  throw new Error("The call was not refused");
}
