// halo2's parameters: a u32 k, 2^k points g, their 2^k Lagrange forms, and two more points. Nothing in the
// file names its scheme, its curve or its format, so the size and the points themselves must tell.

import { badFile, badOption } from "../errors.ts";
import { BASE_MODULI } from "../manifest.ts";
import {
  bytesOf,
  type FileSource,
  openFile,
  type ReadOptions,
  type Section,
  sizeOf,
  sliceOf,
} from "../source/file.ts";
import { IDENTIFYING_BYTES, whatItIs } from "../source/identify.ts";
import { adopt } from "../source/kinds.ts";
import type { Curve } from "../types.ts";
import { concat } from "../util/bytes.ts";
import { Fields, littleEndian } from "./container.ts";

interface Params<Name extends string> {
  curve: Curve;
  format: "halo2" | "halo2-legacy" | "snarkjs";
  k: number;
  /** `g` and `gLagrange` have 2^k points, the other two one each. */
  points: Record<"g" | "gLagrange" | Name, Section>;
}

/** `g2` and `sG2` are in G2. */
export interface Halo2KzgParams extends Params<"g2" | "sG2"> {
  scheme: "kzg";
}

export interface Halo2IpaParams extends Params<"w" | "u"> {
  scheme: "ipa";
}

export type Halo2Params = Halo2KzgParams | Halo2IpaParams;

export interface Halo2Options extends ReadOptions {
  /** Default: the one curve that the points lie on. */
  curve?: Curve | undefined;
}

const K_BYTES = 4;
const X_BYTES = 32;
/** No supported scalar field has a larger power-of-two domain. */
const MAX_K = 32;
/** Each has even odds of ruling out a wrong curve, and of showing which bit is the sign. */
const POINTS_SAMPLED = 64;

const VARIANTS = [
  { scheme: "kzg", isRaw: true, size: 64, lastSize: 128, last: ["g2", "sG2"] },
  { scheme: "kzg", isRaw: false, size: 32, lastSize: 64, last: ["g2", "sG2"] },
  { scheme: "ipa", isRaw: false, size: 32, lastSize: 32, last: ["w", "u"] },
] as const;

/** The b of y^2 = x^3 + b, for the curves that halo2 runs on. */
const CURVE_CONSTANTS: Record<string, bigint> = { bn254: 3n, grumpkin: -17n, pallas: 5n, vesta: 5n };

/** Finds the points in the KZG or IPA parameters that halo2's `Params::write` makes. */
export async function readHalo2Params(given: FileSource, options: Halo2Options = {}): Promise<Halo2Params> {
  const source = adopt(given);
  const { curve: wanted, ...reading } = options;
  const { signal } = reading;
  const curves = Object.keys(BASE_MODULI).filter((name) => name in CURVE_CONSTANTS) as Curve[];
  if (wanted !== undefined && !curves.includes(wanted)) {
    throw badOption(`The curve of halo2's params must be one of ${curves.join(", ")}.`);
  }
  const file = await openFile(source, reading);
  const head = await bytesOf(sliceOf(file, 0, IDENTIFYING_BYTES), signal);
  const k = new Fields(head, "The file of halo2's params").u32();
  const { scheme, isRaw, size, lastSize, last } = variantOf(k, sizeOf(file), head);
  let at = K_BYTES;
  const sections = [size * 2 ** k, size * 2 ** k, lastSize, lastSize].map((length) => {
    at += length;
    return sliceOf(file, at - length, at);
  });
  const [g, gLagrange] = sections;
  const points = { g, gLagrange, [last[0]]: sections[2], [last[1]]: sections[3] };

  if (scheme === "kzg" && (wanted ?? "bn254") !== "bn254") {
    throw badFile(`These are halo2's KZG params, which are for bn254 and not for ${wanted}`);
  }
  // Raw points are Montgomery limbs, just as snarkjs writes them.
  if (isRaw) return { scheme, curve: "bn254", format: "snarkjs", k, points } as Halo2Params;

  const samples = await Promise.all(
    sections.map((section) => bytesOf(sliceOf(section, 0, POINTS_SAMPLED * X_BYTES), signal)),
  );
  const words = wordsOf(concat(samples));
  const curve = scheme === "kzg" ? "bn254" : curveOf(words, wanted ? [wanted] : curves);
  return { scheme, curve, format: formatOf(words, curve), k, points } as Halo2Params;
}

function variantOf(k: number, bytes: number, head: Uint8Array): (typeof VARIANTS)[number] {
  if (k > MAX_K)
    throw badFile(`Not halo2's params: it is ${whatItIs(head) ?? "a file that starts with no small k"}`);
  const sizes = VARIANTS.map(({ size, lastSize }) => K_BYTES + 2 * (size * 2 ** k + lastSize));
  const variant = VARIANTS[sizes.indexOf(bytes)];
  if (variant) return variant;
  throw badFile(
    `The file is cut short, or is not halo2's params: with k = ${k} those have ${sizes.join(" or ")} bytes, and it has ${bytes}`,
  );
}

function wordsOf(bytes: Uint8Array): bigint[] {
  return Array.from({ length: bytes.length / X_BYTES }, (_, i) =>
    littleEndian(bytes.subarray(i * X_BYTES, (i + 1) * X_BYTES)),
  );
}

/** The bits below the flags. The Pasta fields leave room for one flag, the others for two. */
function xOf(word: bigint, curve: Curve): bigint {
  return BigInt.asUintN(BASE_MODULI[curve].toString(2).length, word);
}

function curveOf(words: readonly bigint[], candidates: readonly Curve[]): Curve {
  const fitting = candidates.filter((curve) =>
    words.slice(0, POINTS_SAMPLED).every((word) => {
      const [x, p] = [xOf(word, curve), BASE_MODULI[curve]];
      return x === 0n || (x < p && isSquare(x ** 3n + CURVE_CONSTANTS[curve] + p, p));
    }),
  );
  if (fitting.length === 1) return fitting[0];
  throw badFile(
    fitting.length === 0
      ? `The points of halo2's params are not on ${candidates.join(" or ")}: the file is damaged or for another curve`
      : `The few points of halo2's params fit ${fitting.join(" and ")}; pass curve`,
  );
}

/** Euler's criterion. */
function isSquare(value: bigint, p: bigint): boolean {
  let power = 1n;
  for (const bit of (p >> 1n).toString(2)) power = (power * power * (bit === "1" ? value : 1n)) % p;
  return power === 1n;
}

/** Beside a nonzero x, only the sign can be set. If no y is odd, both formats read the same points. */
function formatOf(words: readonly bigint[], curve: Curve): "halo2" | "halo2-legacy" {
  const isLegacy = words.some((word) => xOf(word, curve) !== 0n && word - xOf(word, curve) === 1n << 254n);
  return isLegacy ? "halo2-legacy" : "halo2";
}
