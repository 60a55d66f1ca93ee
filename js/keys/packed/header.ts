/** The header of a packed key, and the limits on its counts. docs/packed-keys.md is the specification. */
import { badFile } from "../../errors.ts";
import { pointSizes } from "../../files/moduli.ts";
import type { SnarkjsCurve } from "../../manifest.ts";
import { whatItIs } from "../../source/identify.ts";
import type { Reader } from "../../source/reader.ts";
import { MIB, sum, viewOf } from "../../util/bytes.ts";
import { crc32 } from "../../util/crc32.ts";
import { COEFFICIENT_BYTES, type KeyHeader, QUERIES, type QueryName } from "../key-file.ts";
import { MAX_EXPANSION } from "./blocks.ts";
import { widthsOf } from "./coordinates.ts";
import { cutShort, damaged } from "./damage.ts";

export const VERSION = 1;
/** The first and last bytes do not survive a transfer as text. */
const MAGIC = [0x89, 0x4d, 0x53, 0x4d, 0x4b, 0x45, 0x59, 0x0a];
const CURVES: SnarkjsCurve[] = ["bn254", "bls12-381"];
/** Twelve words lie between the magic and the hash. */
const HASH_AT = 56;
const CHECKSUM_AT = 88;
const HEADER_BYTES = 92;

const MAX_LENGTH = 2 ** 28;
const MAX_CIRCUIT_BYTES = 1024 * MIB;
/** A real key has a point in H for each place of its domain, and in C for each private wire that it uses. */
const MAX_PLACES_FOR_A_POINT = 8;
const SPARE_PLACES = 65536;

export interface PackedHeader {
  header: KeyHeader;
  isCompressed: boolean;
  /** 0 without a circuit. */
  circuitBytes: number;
  zkeySha256: Uint8Array;
}

export function isPackedKey(head: Uint8Array): boolean {
  return MAGIC.every((byte, i) => head[i] === byte);
}

export function placesIn({ nVars, nPublic, domainSize }: KeyHeader, query: QueryName): number {
  return { b2: nVars, h: domainSize, a: nVars, c: nVars - nPublic - 1 }[query];
}

/** H and C are always written out, so that their counts tie the others to the file's size. */
export function mayRepeat({ isCompressed }: PackedHeader, query: QueryName): boolean {
  return isCompressed && (query === "a" || query === "b2");
}

export function recordBytes({ header, isCompressed }: PackedHeader, query: QueryName): number {
  return widthsOf(header.curve, query).coordinate * (isCompressed ? 1 : 2);
}

export function verificationKeyBytes({ curve, nPublic }: KeyHeader): { g1: number; g2: number } {
  const { g1, g2 } = pointSizes(curve);
  return { g1: (nPublic + 2) * g1, g2: 3 * g2 };
}

/** Words to follow "it has", if a packed key cannot have these counts. */
export function faultIn({ header, circuitBytes }: PackedHeader): string | undefined {
  const { nVars, nPublic, domainSize, points } = header;
  const counts = `${nVars} wires, ${nPublic} public signals and a domain of ${domainSize}`;
  const longest = Math.max(nVars, domainSize);
  if (nPublic >= nVars || !Number.isInteger(Math.log2(domainSize)) || longest > MAX_LENGTH) return counts;
  const crowded = QUERIES.find((query) => points[query] > placesIn(header, query));
  if (crowded) return `${counts}, but ${points[crowded]} points in section ${crowded.toUpperCase()}`;
  if (longest > SPARE_PLACES + MAX_PLACES_FOR_A_POINT * (points.h + points.c + nPublic)) {
    return `${counts}, but only ${points.h + points.c} points in sections H and C`;
  }
  return circuitBytes > MAX_CIRCUIT_BYTES ? `a circuit of ${circuitBytes} bytes, over 1 GiB` : undefined;
}

function leastFileBytes(packed: PackedHeader): number {
  const { header, circuitBytes } = packed;
  const { g1, g2 } = verificationKeyBytes(header);
  const queries = QUERIES.map(
    (query) =>
      (header.points[query] * recordBytes(packed, query)) / (mayRepeat(packed, query) ? MAX_EXPANSION : 1),
  );
  return Math.ceil(
    g1 + g2 + sum(queries) + (circuitBytes + header.coefficients * COEFFICIENT_BYTES) / MAX_EXPANSION,
  );
}

export function encodeHeader(packed: PackedHeader): { bytes: Uint8Array; checksum: number } {
  const { curve, nVars, nPublic, domainSize, coefficients, points } = packed.header;
  const words = [
    ...[VERSION, CURVES.indexOf(curve), +packed.isCompressed, nVars, nPublic, domainSize],
    ...[packed.circuitBytes, coefficients, ...QUERIES.map((query) => points[query])],
  ];
  const bytes = new Uint8Array(HEADER_BYTES);
  const view = viewOf(bytes);
  bytes.set(MAGIC);
  for (const [i, word] of words.entries()) view.setUint32(MAGIC.length + 4 * i, word, true);
  bytes.set(packed.zkeySha256, HASH_AT);
  const checksum = crc32(bytes.subarray(0, CHECKSUM_AT));
  view.setUint32(CHECKSUM_AT, checksum, true);
  return { bytes, checksum };
}

/** `size` is that of the whole file, where it is known. */
export async function readHeader(
  reader: Reader,
  size?: number,
): Promise<PackedHeader & { checksum: number }> {
  const bytes = await reader.read(HEADER_BYTES);
  if (bytes.some((byte, i) => i < MAGIC.length && byte !== MAGIC[i])) {
    const kind = whatItIs(bytes);
    throw badFile(`The file is not a packed key${kind ? `: it is ${kind}` : ""}`);
  }
  if (bytes.length < HEADER_BYTES) throw await cutShort(reader);
  const view = viewOf(bytes);
  const [version, curve, compression, nVars, nPublic, domainSize, circuitBytes, coefficients, b2, h, a, c] =
    Array.from({ length: 12 }, (_, i) => view.getUint32(MAGIC.length + 4 * i, true));
  // Before the checksum, which a later version may keep elsewhere.
  if (version !== VERSION) {
    throw badFile(
      `The packed key has version ${version}, and this release reads version ${VERSION}. Update msm-wasm, or pack the key again`,
    );
  }
  const checksum = crc32(bytes.subarray(0, CHECKSUM_AT));
  if (checksum !== view.getUint32(CHECKSUM_AT, true)) throw damaged("its header fails its checksum");
  if (curve >= CURVES.length || compression > 1)
    throw damaged("its header names no known curve or form of points");
  const packed = {
    header: { curve: CURVES[curve], nVars, nPublic, domainSize, coefficients, points: { b2, h, a, c } },
    isCompressed: compression === 1,
    circuitBytes,
    zkeySha256: bytes.slice(HASH_AT, CHECKSUM_AT),
    checksum,
  };
  const fault = faultIn(packed);
  if (fault) throw damaged(`its header claims ${fault}`);
  const least = leastFileBytes(packed);
  if (size !== undefined && size < least) {
    throw damaged(`it is cut short, with ${size} bytes where its header needs at least ${least}`);
  }
  return packed;
}
