import { badFile, MsmError } from "../errors.ts";
import type { SnarkjsCurve } from "../manifest.ts";
import { type FileSource, type ReadOptions, type Section, sliceOf } from "../source/file.ts";
import { Container } from "./container.ts";
import { curveWithBaseField, pointSizes } from "./moduli.ts";

const SECTION_IDS = { tauG1: 2, tauG2: 3, alphaTauG1: 4, betaTauG1: 5 };
/** A prepared file has the Lagrange form of section i in section i + 10. */
const LAGRANGE_ID_SHIFT = 10;
/** No supported scalar field has a larger power-of-two domain. */
const MAX_POWER = 32;

export type PtauSection = keyof typeof SECTION_IDS;

export interface Ptau {
  curve: SnarkjsCurve;
  format: "snarkjs";
  power: number;
  /** Whether the file has Lagrange forms, which `snarkjs powersoftau prepare phase2` adds. */
  prepared: boolean;
  /** `tauG1` has 2^(power + 1) - 1 points, the others 2^power. */
  points: Record<PtauSection, Section>;
  /** A section's Lagrange basis over the domain of `n` points, a power of two up to 2^power. */
  lagrange(name: PtauSection, n: number): Section;
}

/** Reads the header of a powers-of-tau file and finds its points. */
export async function readPtau(source: FileSource, options?: ReadOptions): Promise<Ptau> {
  const file = await Container.open(source, "ptau", options);
  const fields = await file.header(1);
  const curve = curveWithBaseField(fields.modulus());
  const power = fields.u32();
  if (power > MAX_POWER) throw badFile(`The ptau file is damaged: it claims power ${power}`);

  const { g1, g2 } = pointSizes(curve);
  const pointSize = (name: PtauSection) => (name === "tauG2" ? g2 : g1);
  const powers = (name: PtauSection, count = 2 ** power) =>
    file.records(SECTION_IDS[name], name, count, pointSize(name));
  const prepared = file.has(SECTION_IDS.tauG1 + LAGRANGE_ID_SHIFT);

  function lagrange(name: PtauSection, n: number): Section {
    checkDomain(name, n, power);
    if (!prepared) {
      throw badFile('The ptau file has no Lagrange forms; run "snarkjs powersoftau prepare phase2"');
    }
    // Bases of 1, 2, 4, ... points lie end to end. That of tauG1 goes one size further, but its
    // last basis is made with a power missing, so it is not offered.
    const largest = 2 ** (name === "tauG1" ? power + 1 : power);
    const size = pointSize(name);
    const id = SECTION_IDS[name] + LAGRANGE_ID_SHIFT;
    const bases = file.records(id, `Lagrange ${name}`, 2 * largest - 1, size);
    return sliceOf(bases, (n - 1) * size, (2 * n - 1) * size);
  }

  const points = {
    tauG1: powers("tauG1", 2 ** (power + 1) - 1),
    tauG2: powers("tauG2"),
    alphaTauG1: powers("alphaTauG1"),
    betaTauG1: powers("betaTauG1"),
  };
  return { curve, format: "snarkjs", power, prepared, points, lagrange };
}

function checkDomain(name: string, n: number, power: number): void {
  if (!Object.hasOwn(SECTION_IDS, name)) {
    const names = Object.keys(SECTION_IDS).join(", ");
    throw new MsmError("BAD_OPTION", `A ptau file has no section "${name}"; use one of ${names}.`);
  }
  if (!Number.isInteger(n) || n !== 2 ** Math.round(Math.log2(n)) || n < 1 || n > 2 ** power) {
    throw new MsmError(
      "BAD_OPTION",
      `This ptau file has no Lagrange basis of ${n} points; use a power of two up to ${2 ** power}.`,
    );
  }
}
