import { readFileSync } from "node:fs";
import { createProver, packKey } from "msm-wasm/groth16";
import * as snarkjs from "snarkjs";
import { expect, onTestFinished } from "vitest";
import { PATIENT } from "../engine/support.ts";

/** A prover for the current test. */
export async function startProver(key, options) {
  const prover = await createProver(key, { threads: 2, ...PATIENT, ...options });
  onTestFinished(() => prover.dispose());
  return prover;
}

export async function expectVerified(verificationKey, { proof, publicSignals }) {
  expect(await snarkjs.groth16.verify(verificationKey, publicSignals, proof)).toBe(true);
}

export const SECTIONS = { header: 2, ic: 3, coefficients: 4, a: 5, b1: 6, b2: 7, c: 8, h: 9 };

/** A copy of a key, given by its path or bytes, and views of its sections by name. */
export function dissect(key) {
  const bytes = Buffer.from(new Uint8Array(typeof key === "string" ? readFileSync(key) : key).buffer);
  const bodies = new Map(sectionsOf(bytes));
  return {
    bytes,
    ...Object.fromEntries(Object.entries(SECTIONS).map(([name, id]) => [name, bodies.get(id)])),
  };
}

/** A zkey's sections, each as its id and its body. */
export function sectionsOf(bytes) {
  const sections = [];
  for (let at = 12; at < bytes.length; at += 12 + bytes.readUInt32LE(at + 4)) {
    sections.push([bytes.readUInt32LE(at), bytes.subarray(at + 12, at + 12 + bytes.readUInt32LE(at + 4))]);
  }
  return sections;
}

export const packed = async (key, options) =>
  Buffer.from(await new Response(await packKey(key, { mode: "inline", ...options })).arrayBuffer());
