// Small files of each kind, written from the formats' descriptions, with points whose logarithms are known.

import { createHash } from "node:crypto";
import { numberToBytesLE } from "@noble/curves/utils.js";
import { encodePoint, encodePoints, hex } from "../msm/oracle/encode.ts";
import { groupNamed } from "../msm/oracle/groups.ts";

export const le = (value, width) => Buffer.from(numberToBytesLE(value, width));
export const u32 = (value) => le(value, 4);
export const range = (count, first = 0) => Array.from({ length: count }, (_, i) => first + i);
export const integrityOf = (bytes) => `sha256-${createHash("sha256").update(bytes).digest("base64")}`;
export const orderOf = (curve) => groupNamed(`${curve}/g1`).order;

function baseField(curve) {
  const { fieldBytes, p } = groupNamed(`${curve}/g1`);
  return [u32(fieldBytes), le(p, fieldBytes)];
}

export const scalarField = (order) => [u32(32), le(order, 32)];

/** `log` times the generator of a group such as "bn254/g1". */
export function point(name, format, log) {
  const group = groupNamed(name);
  return encodePoint(group, format, group.pointOf(BigInt(log)));
}

export function points(name, format, logs) {
  const group = groupNamed(name);
  return Buffer.from(
    encodePoints(
      group,
      format,
      logs.map((log) => group.pointOf(BigInt(log))),
    ),
  );
}

export const snarkjsPoints = (curve, group, logs) => points(`${curve}/${group}`, "snarkjs", logs);

/** `sections` is a list of an id and the parts of its body. */
export function container(magic, sections, version = 1) {
  const bodies = sections.flatMap(([id, ...parts]) => {
    const body = Buffer.concat(parts);
    return [u32(id), le(body.length, 8), body];
  });
  return Buffer.concat([Buffer.from(magic), u32(version), u32(sections.length), ...bodies]);
}

/** The logarithms in a key of 4 wires, one of them public. */
export const ZKEY_LOGS = { a: [1, 2, 0, 4], b1: [5, 0, 7, 8], b2: [9, 10, 11, 0], c: [13, 14], h: [15, 16] };

export function zkeySections(curve) {
  const bodies = Object.entries(ZKEY_LOGS).map(([name, logs], i) => [
    5 + i,
    snarkjsPoints(curve, name === "b2" ? "g2" : "g1", logs),
  ]);
  return [
    [1, u32(1)],
    [2, ...baseField(curve), ...scalarField(orderOf(curve)), u32(4), u32(1), u32(2)],
    ...bodies,
  ];
}

/** A whole Groth16 key whose points and coefficients are noise, by section name, for what only moves bytes. */
export function noiseKey(curve = "bn254", nVars = 40) {
  const g1 = 2 * groupNamed(`${curve}/g1`).fieldBytes;
  const noise = (name, outputLength) => createHash("shake128", { outputLength }).update(name).digest();
  const sizes = {
    points: 9 * g1,
    ic: 2 * g1,
    coefficients: 3 * 44,
    a: nVars * g1,
    b1: nVars * g1,
    b2: 2 * nVars * g1,
    c: (nVars - 2) * g1,
    h: 8 * g1,
  };
  const parts = Object.fromEntries(Object.entries(sizes).map(([name, size]) => [name, noise(name, size)]));
  const sections = [
    [1, u32(1)],
    [2, ...baseField(curve), ...scalarField(orderOf(curve)), u32(nVars), u32(1), u32(8), parts.points],
    [3, parts.ic],
    [4, u32(3), parts.coefficients],
    ...["a", "b1", "b2", "c", "h"].map((name, i) => [5 + i, parts[name]]),
  ];
  return { parts, sections, bytes: container("zkey", sections) };
}

export const zkey = (curve = "bn254") => container("zkey", zkeySections(curve));

/** Power 1. Section i has the logarithms 10i, 10i + 1 and so on. */
export function ptauSections(curve = "bn254") {
  const counts = { 2: 3, 3: 2, 4: 2, 5: 2, 12: 7, 13: 3, 14: 3, 15: 3 };
  const bodies = Object.entries(counts).map(([id, count]) => [
    Number(id),
    snarkjsPoints(curve, id.endsWith("3") ? "g2" : "g1", range(count, 10 * Number(id))),
  ]);
  return [[1, ...baseField(curve), u32(1), u32(1)], ...bodies];
}

export const ptau = (curve = "bn254") => container("ptau", ptauSections(curve));

export function wtns(order, values) {
  const header = [1, ...scalarField(order), u32(values.length)];
  return container("wtns", [header, [2, ...values.map((value) => le(value, 32))]], 2);
}

export const zcashHex = (group, logs) =>
  logs.map((log) => hex(point(`bls12-381/${group}`, "zcash-compressed", log)));

export const KZG = {
  g1_lagrange: zcashHex("g1", range(8, 10)),
  g2_monomial: zcashHex("g2", [1, 2]),
  g1_monomial: zcashHex("g1", range(8, 1)),
};

export const kzgText = `${[8, 2, ...Object.values(KZG).flat()].join("\n")}\n`;
export const kzgJson = JSON.stringify(
  KZG,
  (_, value) => (typeof value === "string" ? `0x${value}` : value),
  2,
);
