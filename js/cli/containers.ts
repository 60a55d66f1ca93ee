import { badOption } from "../errors.ts";
import { readHalo2Params, readKzgSetup, readPtau, readZkey } from "../files/index.ts";
import type { PtauSection } from "../files/ptau.ts";
import { BASE_MODULI } from "../manifest.ts";
import { type Section, sizeOf } from "../source/file.ts";
import type { Curve, Format, GroupName } from "../types.ts";
import type { Input } from "./input.ts";

/** A zkey, a ptau, a KZG setup or halo2's params, seen alike. */
export interface PointContainer {
  curve: Curve;
  format: Format;
  points: Record<string, Section>;
  lagrange?(name: PtauSection, n: number): Section;
  protocol?: string;
  nVars?: number;
  nPublic?: number;
}

export interface ChosenSection {
  curve: Curve;
  group: GroupName;
  format: Format;
  content: Section;
  /** What the section meets, if it is of a Groth16 key. */
  meets?: WitnessUse | "quotient";
}

/** A witness of `nVars` values, from index `start` on. */
export interface WitnessUse {
  nVars: number;
  start: number;
}

const READERS = { zkey: readZkey, ptau: readPtau, "kzg-setup": readKzgSetup };
const G2_SECTIONS = ["b2", "tauG2", "g2Monomial", "g2", "sG2"];
const COMPRESSED: Format[] = ["zcash-compressed", "halo2", "halo2-legacy"];

export async function readPointContainer(
  { kind, content }: Input,
  curve?: Curve,
): Promise<PointContainer | undefined> {
  if (kind === "halo2-params") return readHalo2Params(content, { curve });
  return kind in READERS ? READERS[kind as keyof typeof READERS](content) : undefined;
}

/** The number of points in each section. */
export function sectionLengths({ curve, format, points }: PointContainer): Record<string, number> {
  const fieldBytes = Math.ceil(BASE_MODULI[curve].toString(2).length / 8);
  const g1Bytes = COMPRESSED.includes(format) ? fieldBytes : 2 * fieldBytes;
  return Object.fromEntries(
    Object.entries(points).map(([name, section]) => [
      name,
      sizeOf(section) / (groupOf(name) === "g1" ? g1Bytes : 2 * g1Bytes),
    ]),
  );
}

export function chooseSection(
  container: PointContainer,
  flags: { section?: string; lagrange?: number },
): ChosenSection {
  const { curve, format, points } = container;
  const name = findName(Object.keys(points), flags.section);
  const content =
    flags.lagrange === undefined ? points[name] : container.lagrange?.(name as PtauSection, flags.lagrange);
  if (!content) throw badOption("--lagrange applies only to a ptau file");
  return { curve, group: groupOf(name), format, content, meets: whatMeets(name, container) };
}

function whatMeets(section: string, key: PointContainer): ChosenSection["meets"] {
  const { protocol, nVars = 0, nPublic = 0 } = key;
  if (protocol !== "groth16") return undefined;
  return section === "h" ? "quotient" : { nVars, start: section === "c" ? nPublic + 1 : 0 };
}

function groupOf(section: string): GroupName {
  return G2_SECTIONS.includes(section) ? "g2" : "g1";
}

function findName(names: string[], wanted: string | undefined): string {
  const plain = (name: string) => name.toLowerCase().replace(/[-_]/g, "");
  const [found, another] = names.filter((name) => wanted === undefined || plain(name) === plain(wanted));
  if (found && !another) return found;
  const problem = wanted === undefined ? "it has several sections" : `it has no section "${wanted}"`;
  throw badOption(`${problem}; give --section with one of ${names.join(", ")}`);
}
