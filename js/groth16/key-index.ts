/** Where the parts of a Groth16 key lie in snarkjs's zkey file. */
import { badFile } from "../errors.ts";
import { Container, Fields } from "../files/container.ts";
import { curveWithBaseField, pointSizes } from "../files/moduli.ts";
import { groth16Points, readZkeyHeader } from "../files/zkey.ts";
import type { SnarkjsCurve } from "../manifest.ts";
import { bytesOf, type Section, sizeOf, sliceOf } from "../source/file.ts";

/** A u32 each for the matrix, the constraint and the wire, then the value. */
const COEFFICIENT_BYTES = 44;
const COUNT_BYTES = 4;
/** Where snarkjs puts the base field: after the file's header, section 1, and section 2's id and length. */
const USUAL_FIELD_OFFSET = 40;

export interface KeySection {
  count: number;
  recordBytes: number;
  content: Section;
  /** Some records. They may be a view of the caller's bytes, which must not be changed or transferred. */
  read(start: number, count: number, signal?: AbortSignal): Promise<Uint8Array>;
}

/** All points are in the `"snarkjs"` format, and none has been checked. */
export interface KeyIndex {
  curve: SnarkjsCurve;
  nVars: number;
  nPublic: number;
  domainSize: number;
  points: Record<"alpha1" | "beta1" | "beta2" | "gamma2" | "delta1" | "delta2", Uint8Array>;
  sections: Record<"ic" | "coefficients" | "a" | "b1" | "b2" | "c" | "h", KeySection>;
}

/** Reads the header, and checks the size of each section against it. */
export async function readKeyIndex(content: Section, signal?: AbortSignal): Promise<KeyIndex> {
  const file = await Container.open(content, "zkey", { signal });
  const { protocol, header, rest } = await readZkeyHeader(file);
  if (protocol !== "groth16")
    throw badFile(`The zkey file is for ${protocol.toUpperCase()}, not for Groth16`);
  const { curve, nVars, nPublic, domainSize } = header;
  if (nPublic >= nVars || !Number.isInteger(Math.log2(domainSize))) {
    throw badFile(
      `The zkey file is damaged: it claims ${nPublic} public signals among ${nVars} wires, and a domain of ${domainSize}`,
    );
  }
  const { g1, g2 } = pointSizes(curve);
  const [alpha1, beta1, beta2, gamma2, delta1, delta2] = [g1, g1, g2, g2, g1, g2].map((size) =>
    rest.bytes(size).slice(),
  );
  const { a, b1, b2, c, h } = groth16Points(file, header);
  const count = (await file.header(4, "coefficients")).u32();
  const coefficients = file.records(4, "coefficients", count, COEFFICIENT_BYTES, COUNT_BYTES);
  const sections = {
    ic: sectionOf(file.records(3, "ic", nPublic + 1, g1), g1),
    coefficients: sectionOf(coefficients, COEFFICIENT_BYTES),
    a: sectionOf(a, g1),
    b1: sectionOf(b1, g1),
    b2: sectionOf(b2, g2),
    c: sectionOf(c, g1),
    h: sectionOf(h, g1),
  };
  const points = { alpha1, beta1, beta2, gamma2, delta1, delta2 };
  return { curve, nVars, nPublic, domainSize, points, sections };
}

/** The curve of a key that starts with `head`, if its sections are in the usual order. */
export function curveInHead(head: Uint8Array): SnarkjsCurve | undefined {
  try {
    return curveWithBaseField(new Fields(head.subarray(USUAL_FIELD_OFFSET), "The zkey file").modulus());
  } catch {
    return undefined;
  }
}

function sectionOf(content: Section, recordBytes: number): KeySection {
  return {
    count: sizeOf(content) / recordBytes,
    recordBytes,
    content,
    read: (start, count, signal) =>
      bytesOf(sliceOf(content, start * recordBytes, (start + count) * recordBytes), signal),
  };
}
