import { MsmError } from "../errors.ts";
import { BROTLI_HINT, whatItIs } from "../source/identify.ts";
import type { Curve, Format, TableInfo, TableMethod } from "../types.ts";
import { viewOf } from "../util/bytes.ts";
import { crc32 } from "../util/crc32.ts";

export const TABLE_HEADER_BYTES = 88;
export const TABLE_TRAILER_BYTES = 8;

const VERSION = 1;
/** The first and last bytes do not survive a transfer as text. */
export const TABLE_MAGIC = [0x89, 0x4d, 0x53, 0x4d, 0x54, 0x42, 0x4c, 0x0a];
const MAX_LENGTH = 2 ** 28;
const MAX_FILE_BYTES = 2 ** 36;
const MAX_ROWS = 256;
const MAX_STRIDE = 512;
const POINTS_IN_ROW: Record<TableMethod, number> = { none: 1, bgmw: 1, lfg: 3 };

/** Byte offsets of numbers, and byte ranges of names. docs/tables.md is the specification. */
const AT = {
  version: 8,
  group: 12,
  curve: [16, 32],
  format: [32, 56],
  method: [56, 64],
  rows: 64,
  stride: 68,
  length: 72,
  pointBytes: 80,
  crc: 84,
} as const;

export interface TableHeader extends Omit<TableInfo, "version" | "bytes"> {
  pointBytes: number;
}

export function badTable(problem: string, cause?: unknown): MsmError {
  return new MsmError("BAD_TABLE", `The table file ${problem}.`, { cause });
}

export function damagedTable(evidence: string, cause?: unknown): MsmError {
  return badTable(`is damaged: ${evidence}. Fetch or build it again`, cause);
}

/** Bytes of one base with all its multiples. */
export function recordBytes(header: TableHeader): number {
  return header.rows * POINTS_IN_ROW[header.method] * header.pointBytes;
}

export function fileBytes(header: TableHeader): number {
  return TABLE_HEADER_BYTES + header.length * recordBytes(header) + TABLE_TRAILER_BYTES;
}

export function encodeHeader(header: TableHeader): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(TABLE_HEADER_BYTES);
  const view = viewOf(bytes);
  bytes.set(TABLE_MAGIC);
  view.setUint32(AT.version, VERSION, true);
  view.setUint32(AT.group, header.group === "g1" ? 1 : 2, true);
  for (const field of ["curve", "format", "method"] as const) {
    new TextEncoder().encodeInto(header[field], bytes.subarray(...AT[field]));
  }
  for (const field of ["rows", "stride", "pointBytes"] as const) {
    view.setUint32(AT[field], header[field], true);
  }
  view.setBigUint64(AT.length, BigInt(header.length), true);
  view.setUint32(AT.crc, crc32(bytes.subarray(0, AT.crc)), true);
  return bytes;
}

/** Reads a file's first bytes. `size` is that of the whole file, where it is known. */
export function decodeHeader(bytes: Uint8Array, size?: number): TableHeader {
  checkEnvelope(bytes);
  const view = viewOf(bytes);
  const name = ([start, end]: readonly [number, number]): string =>
    String.fromCharCode(...bytes.subarray(start, end)).replace(/\0+$/, "");
  const group = view.getUint32(AT.group, true);
  const header: TableHeader = {
    curve: name(AT.curve) as Curve,
    group: group === 1 ? "g1" : "g2",
    format: name(AT.format) as Format,
    method: name(AT.method) as TableMethod,
    rows: view.getUint32(AT.rows, true),
    stride: view.getUint32(AT.stride, true),
    length: Number(view.getBigUint64(AT.length, true)),
    pointBytes: view.getUint32(AT.pointBytes, true),
  };
  if ((group !== 1 && group !== 2) || !isPossible(header)) {
    throw damagedTable("its header describes no possible table");
  }
  const claimed = fileBytes(header);
  if (header.length > MAX_LENGTH || claimed > MAX_FILE_BYTES) {
    throw damagedTable(`its header claims ${header.length} bases, more than a table can hold`);
  }
  if (size !== undefined && size !== claimed) throw wrongSize(claimed, size);
  return header;
}

/** As `decodeHeader`, in the public form. */
export function parseTableInfo(bytes: Uint8Array, size?: number): TableInfo {
  const header = decodeHeader(bytes, size);
  const { pointBytes: _, ...info } = header;
  return { version: VERSION, ...info, bytes: fileBytes(header) };
}

export function wrongSize(claimed: number, found: number): MsmError {
  return damagedTable(
    found < claimed
      ? `it is truncated, with ${found} of the ${claimed} bytes that its header claims`
      : `it has trailing bytes after the ${claimed} that its header claims`,
  );
}

function checkEnvelope(bytes: Uint8Array): void {
  if (bytes.subarray(0, TABLE_MAGIC.length).some((byte, i) => byte !== TABLE_MAGIC[i])) {
    const kind = whatItIs(bytes);
    throw badTable(
      kind ? `is ${kind}` : `does not start as a table does. Use loadBases for points. ${BROTLI_HINT}`,
    );
  }
  if (bytes.length < TABLE_HEADER_BYTES) {
    throw damagedTable(`it is truncated inside its header, after ${bytes.length} bytes`);
  }
  const view = viewOf(bytes);
  // Before the CRC, which a later version may keep elsewhere.
  const version = view.getUint32(AT.version, true);
  if (version !== VERSION) {
    throw badTable(
      `has version ${version}, and this release reads version ${VERSION}. ` +
        "Update msm-wasm, or build the table again",
    );
  }
  if (view.getUint32(AT.crc, true) !== crc32(bytes.subarray(0, AT.crc))) {
    throw damagedTable("its header's checksum does not match");
  }
}

function isPossible({ curve, format, method, rows, stride, pointBytes }: TableHeader): boolean {
  return (
    [curve, format].every((name) => /^[a-z0-9-]+$/.test(name)) &&
    Object.hasOwn(POINTS_IN_ROW, method) &&
    (method !== "none" || (rows === 1 && stride === 0)) &&
    rows >= 1 &&
    rows <= MAX_ROWS &&
    stride <= MAX_STRIDE &&
    pointBytes > 0
  );
}
