import { readKzgSetup, readPtau, readZkey } from "../files/index.ts";
import { pointSizes } from "../files/moduli.ts";
import type { PtauSection } from "../files/ptau.ts";
import { type Section, sizeOf } from "../files/source.ts";
import type { Curve, Format, GroupName } from "../types.ts";
import { usageError } from "./failure.ts";
import type { Input } from "./input.ts";

/** A zkey, a ptau or a KZG setup, seen alike. */
export interface PointContainer {
  curve: Curve;
  format: Format;
  points: Record<string, Section>;
  lagrange?(name: PtauSection, n: number): Section;
  nVars?: number;
  nPublic?: number;
}

export interface ChosenSection {
  curve: Curve;
  group: GroupName;
  format: Format;
  content: Section;
  /** For Groth16's section c: the length of the witness, and the index from which it meets the points. */
  witness?: { length: number; start: number };
}

const READERS = { zkey: readZkey, ptau: readPtau, "kzg-setup": readKzgSetup };
const G2_SECTIONS = ["b2", "tauG2", "g2Monomial"];

export async function readPointContainer({ kind, content }: Input): Promise<PointContainer | undefined> {
  return kind in READERS ? READERS[kind as keyof typeof READERS](content) : undefined;
}

/** The number of points in each section. */
export function sectionLengths({ curve, format, points }: PointContainer): Record<string, number> {
  const sizes = pointSizes(curve === "bn254" ? curve : "bls12-381");
  const compression = format === "zcash-compressed" ? 2 : 1;
  return Object.fromEntries(
    Object.entries(points).map(([name, section]) => [
      name,
      (compression * sizeOf(section)) / sizes[groupOf(name)],
    ]),
  );
}

export function chooseSection(
  container: PointContainer,
  flags: { section?: string; lagrange?: number },
): ChosenSection {
  const { curve, format, points, nVars = 0, nPublic = 0 } = container;
  const name = findName(Object.keys(points), flags.section);
  const content =
    flags.lagrange === undefined ? points[name] : container.lagrange?.(name as PtauSection, flags.lagrange);
  if (!content) throw usageError("--lagrange applies only to a ptau file");
  const witness = name === "c" ? { length: nVars, start: nPublic + 1 } : undefined;
  return { curve, group: groupOf(name), format, content, witness };
}

function groupOf(section: string): GroupName {
  return G2_SECTIONS.includes(section) ? "g2" : "g1";
}

function findName(names: string[], wanted: string | undefined): string {
  const plain = (name: string) => name.toLowerCase().replace(/[-_]/g, "");
  const [found, another] = names.filter((name) => wanted === undefined || plain(name) === plain(wanted));
  if (found && !another) return found;
  const problem = wanted === undefined ? "it has several sections" : `it has no section "${wanted}"`;
  throw usageError(`${problem}; give --section with one of ${names.join(", ")}`);
}
