// Writes points and scalars in every format. The tests in tests/formats pin it to each owning library's bytes.
import { Field } from "@noble/curves/abstract/modular.js";
import { bytesToNumberLE, numberToBytesBE, numberToBytesLE } from "@noble/curves/utils.js";

const ZERO = { x: [0n, 0n], y: [0n, 0n] };

export const concat = (parts) => new Uint8Array(Buffer.concat(parts));
export const hex = (bytes) => Buffer.from(bytes).toString("hex");
export const fromHex = (text) => new Uint8Array(Buffer.from(text, "hex"));

const isLarger = ({ p }, [c0, c1]) => 2n * (c1 || c0) > p;

/** The integers of x, or of x then y, with c0 before c1 unless `highFirst`. */
function components(group, point, { compressed = false, highFirst = false }) {
  const { x, y } = point ?? ZERO;
  return (compressed ? [x] : [x, y]).flatMap((coordinate) => {
    const used = coordinate.slice(0, group.degree);
    return highFirst ? used.reverse() : used;
  });
}

const littleEndian = (values, width) => concat(values.map((value) => numberToBytesLE(value, width)));
const bigEndian = (values, width) => concat(values.map((value) => numberToBytesBE(value, width)));

function withFlags(bytes, position, flags) {
  bytes[position] |= flags;
  return bytes;
}

function zcash(group, point, compressed, highFirst = true) {
  const bytes = bigEndian(components(group, point, { compressed, highFirst }), group.fieldBytes);
  const sign = point && compressed && isLarger(group, point.y) ? 0x20 : 0;
  return withFlags(bytes, 0, (compressed ? 0x80 : 0) | (point ? sign : 0x40));
}

function arkworks(group, point, compressed) {
  if (group.curve === "bls12-381") return zcash(group, point, compressed);
  const flagByte = new Uint8Array(group.p >> BigInt(8 * group.fieldBytes - 2) ? 1 : 0);
  const bytes = concat([littleEndian(components(group, point, { compressed }), group.fieldBytes), flagByte]);
  const sign = point && isLarger(group, point.y) ? 0x80 : 0;
  return withFlags(bytes, bytes.length - 1, point ? sign : 0x40);
}

function gnark(group, point, compressed) {
  if (group.curve !== "bn254") return zcash(group, point, compressed);
  const bytes = bigEndian(components(group, point, { compressed, highFirst: true }), 32);
  if (!compressed) return bytes;
  const sign = point && isLarger(group, point.y) ? 0xc0 : 0x80;
  return withFlags(bytes, 0, point ? sign : 0x40);
}

export const hasTwoSpareBits = (group) => group.p < 2n ** 254n;

function halo2(group, point) {
  if (group.curve === "bls12-381") return zcash(group, point, true, false);
  const bytes = littleEndian(components(group, point, { compressed: true }), 32);
  const infinity = hasTwoSpareBits(group) ? 0x40 : 0;
  return withFlags(bytes, bytes.length - 1, point ? Number(point.y[0] & 1n) << 7 : infinity);
}

function halo2Legacy(group, point) {
  const bytes = littleEndian(components(group, point, { compressed: true }), 32);
  return withFlags(bytes, bytes.length - 1, point ? Number(point.y[0] & 1n) << 6 : 0x80);
}

function snarkjs(group, point) {
  const montgomery = (value) => (value << BigInt(8 * group.fieldBytes)) % group.p;
  return littleEndian(components(group, point, {}).map(montgomery), group.fieldBytes);
}

const SQRT_3 =
  0x32d756062d349e59416ece15ccbf8e86ef0d33183465a42fe2cb65fc1664272e6bb28f0e1c7a7c9c05824ad09adc01n;
const EDWARDS_SCALE =
  0x272fd56ac5c6690cec22e65036018380d743e1f6c15c7cab82b31405cf8a307af39509df5027b6450ae9206343e6e4n;

function edwards({ p }, point) {
  if (!point) return littleEndian([0n, 1n], 48);
  const Fp = Field(p);
  const shifted = point.x[0] + 1n;
  const u = Fp.div(Fp.mul(EDWARDS_SCALE, shifted), point.y[0]);
  return littleEndian([u, Fp.div(Fp.sub(shifted, SQRT_3), Fp.add(shifted, SQRT_3))], 48);
}

function bigint(group, point) {
  const coordinate = ([c0, c1]) => (group.degree === 1 ? c0 : { c0, c1 });
  const { x, y } = point ?? ZERO;
  return { x: coordinate(x), y: coordinate(y) };
}

const encoders = {
  arkworks: (group, point) => arkworks(group, point, false),
  "arkworks-compressed": (group, point) => arkworks(group, point, true),
  gnark: (group, point) => gnark(group, point, false),
  "gnark-compressed": (group, point) => gnark(group, point, true),
  zcash: (group, point) => zcash(group, point, false),
  "zcash-compressed": (group, point) => zcash(group, point, true),
  evm: (group, point) =>
    group.curve === "bn254" ? gnark(group, point, false) : bigEndian(components(group, point, {}), 64),
  snarkjs,
  halo2,
  "halo2-legacy": halo2Legacy,
  edwards,
  bigint,
};

export const allFormats = Object.keys(encoders);
export const byteFormats = (group) => group.formats.filter((format) => format !== "bigint");
export const isCompressed = (format) => format.endsWith("-compressed") || format.startsWith("halo2");

export const encodePoint = (group, format, point) => encoders[format](group, point);

export function encodePoints(group, format, points) {
  const records = points.map((point) => encodePoint(group, format, point));
  return format === "bigint" ? records : concat(records);
}

export function encodeScalars(group, scalarFormat, scalars) {
  if (scalarFormat === "be") return bigEndian(scalars, 32);
  const montgomery = (scalar) => (scalar << 256n) % group.order;
  return littleEndian(scalarFormat === "montgomery" ? scalars.map(montgomery) : scalars, 32);
}

/** The count that arkworks or gnark writes in front of a vector. */
export const countPrefix = (format, count) =>
  format.startsWith("gnark") ? numberToBytesBE(count, 4) : numberToBytesLE(count, 8);

export const splitRecords = (bytes, size) =>
  Array.from({ length: bytes.length / size }, (_, i) => bytes.subarray(i * size, (i + 1) * size));

export const decodeScalars = (bytes) => splitRecords(bytes, 32).map((record) => bytesToNumberLE(record));
