import { badFile } from "../errors.ts";
import { bytesOf, type FileSource, openFile, type ReadOptions, sizeOf } from "../source/file.ts";
import { whatItIs } from "../source/identify.ts";
import { type Bytes, MIB } from "../util/bytes.ts";
import { countLineBreaks, decodeText, excerpt, hexDigits, hexToBytes } from "./text.ts";

export interface KzgSetup {
  curve: "bls12-381";
  format: "zcash-compressed";
  points: {
    /** In the file's order. */
    g1Lagrange: Bytes;
    /** The bases of a blob's commitment. */
    g1LagrangeBitReversed: Bytes;
    /** Empty for a file from before EIP-7594, which has none. */
    g1Monomial: Bytes;
    g2Monomial: Bytes;
  };
}

type Sections = Omit<KzgSetup["points"], "g1LagrangeBitReversed">;

const G1_BYTES = 48;
const G2_BYTES = 96;
/** Ethereum's file has under 1 MiB, and the ceremony's largest setup under 8. */
const MAX_FILE_BYTES = 32 * MIB;
/** The start of the generator of G1, with which monomial powers begin. */
const GENERATOR_PREFIX = hexToBytes("97f1d3a73197d7942695638c4fa9ac0f");

/** Whether text that starts so is a setup file, rather than a plain list of points. */
export function isKzgSetup(head: string): boolean {
  return /^\s*([1-9]\d{0,8}\s+){2}(0x)?[\da-f]{96}\s|"g[12]_(monomial|lagrange)"|"setup_G[12]/i.test(head);
}

/** Reads Ethereum's KZG setup, as c-kzg's text or as the consensus specifications' JSON. */
export async function readKzgSetup(source: FileSource, options?: ReadOptions): Promise<KzgSetup> {
  const file = await openFile(source, options);
  if (sizeOf(file) > MAX_FILE_BYTES) {
    throw badFile(`Not a KZG setup: it has ${sizeOf(file)} bytes, and the limit is 32 MiB`);
  }
  const bytes = await bytesOf(file);
  const text = decodeText(bytes);
  const isJson = text.trimStart().startsWith("{");
  const otherKind = !isJson && whatItIs(bytes, bytes.length);
  if (otherKind) throw badFile(`Not a KZG setup: it is ${otherKind}`);
  const sections = isJson ? parseJson(text) : parseText(text);
  checkSections(sections);
  const points = { ...sections, g1LagrangeBitReversed: bitReversed(sections.g1Lagrange) };
  return { curve: "bls12-381", format: "zcash-compressed", points };
}

/** Two counts, then the Lagrange G1, monomial G2 and monomial G1 points. */
function parseText(text: string): Sections {
  const words = text.matchAll(/\S+/g);
  const lineOf = (word: RegExpExecArray) => `line ${countLineBreaks(text.slice(0, word.index)) + 1}`;

  function readCount(): number {
    const word = words.next().value;
    if (word && /^\d{1,9}$/.test(word[0])) return Number(word[0]);
    const found = word ? `${lineOf(word)} has ${excerpt(word[0])}` : "it ends";
    throw badFile(`Not a KZG setup: ${found} where a count of points should be`);
  }

  function readPoints(name: string, count: number, size: number, optional = false): Bytes {
    const points: string[] = [];
    while (points.length < count) {
      const word = words.next().value;
      if (word) points.push(pointDigits(word[0], size, () => lineOf(word)));
      else if (optional && points.length === 0) break;
      else throw badFile(`The KZG setup is cut short: ${points.length} of ${count} ${name} points`);
    }
    return hexToBytes(points.join(""));
  }

  const [g1Count, g2Count] = [readCount(), readCount()];
  const g1Lagrange = readPoints("Lagrange G1", g1Count, G1_BYTES);
  const g2Monomial = readPoints("G2", g2Count, G2_BYTES);
  const g1Monomial = readPoints("monomial G1", g1Count, G1_BYTES, true);
  const extra = words.next().value;
  if (extra) throw badFile(`The KZG setup goes on after its last point, at ${lineOf(extra)}`);
  return { g1Lagrange, g1Monomial, g2Monomial };
}

/** Each section is an array of hex points, or one string of them all, as kzg-wasm has it. */
function parseJson(text: string): Sections {
  // A setup has four brackets. Millions of them would cost JSON.parse far more than their size.
  if (text.split(/[[{]/, 66).length > 65) throw badFile("Not a KZG setup: it is some other JSON");
  let setup: Record<string, unknown>;
  try {
    setup = JSON.parse(text.trim());
  } catch (cause) {
    const reason = (cause as Error).message.replace(/[^ -~]/g, " ");
    throw badFile(`The KZG setup is not valid JSON: ${reason}`);
  }

  function readPoints(key: string, olderKey: string, size: number, absent?: []): Bytes {
    const points = setup[key] ?? setup[olderKey] ?? absent;
    const joined = typeof points === "string" ? hexDigits(points) : undefined;
    if (joined && joined.length % (2 * size) === 0) return hexToBytes(joined);
    if (!Array.isArray(points)) throw badFile(`The KZG setup has no list of points "${key}"`);
    const digits = points.map((point, i) =>
      pointDigits(typeof point === "string" ? point : typeof point, size, () => `${key}[${i}]`),
    );
    return hexToBytes(digits.join(""));
  }

  return {
    g1Lagrange: readPoints("g1_lagrange", "setup_G1_lagrange", G1_BYTES),
    g1Monomial: readPoints("g1_monomial", "setup_G1", G1_BYTES, []),
    g2Monomial: readPoints("g2_monomial", "setup_G2", G2_BYTES),
  };
}

function pointDigits(word: string, size: number, place: () => string): string {
  const digits = hexDigits(word);
  if (digits?.length === 2 * size) return digits;
  throw badFile(
    `The KZG setup is damaged: ${place()} has ${excerpt(word)} where a point of ${2 * size} hex digits should be`,
  );
}

function checkSections({ g1Lagrange, g1Monomial }: Sections): void {
  const count = g1Lagrange.length / G1_BYTES;
  if (!Number.isInteger(Math.log2(count))) {
    throw badFile(`The KZG setup has ${count} Lagrange points, which is not a power of two`);
  }
  if (g1Monomial.length !== 0 && g1Monomial.length !== g1Lagrange.length) {
    throw badFile(
      `The KZG setup has ${count} Lagrange points but ${g1Monomial.length / G1_BYTES} monomial ones`,
    );
  }
  if (count > 1 && GENERATOR_PREFIX.every((byte, i) => byte === g1Lagrange[i])) {
    throw badFile("The KZG setup has monomial points in place of Lagrange ones; use a current file");
  }
}

function bitReversed(points: Uint8Array): Bytes {
  const count = points.length / G1_BYTES;
  const reordered = new Uint8Array(points.length);
  for (let index = 0; index < count; index++) {
    let reversed = 0;
    for (let bit = 1; bit < count; bit *= 2) reversed = 2 * reversed + (index & bit ? 1 : 0);
    reordered.set(points.subarray(reversed * G1_BYTES, (reversed + 1) * G1_BYTES), index * G1_BYTES);
  }
  return reordered;
}
