import { badFile } from "../errors.ts";
import type { SnarkjsCurve } from "../manifest.ts";
import type { FileSource, ReadOptions, Section } from "../source/file.ts";
import { Container, type Fields } from "./container.ts";
import { curveWithBaseField, curveWithOrder, pointSizes } from "./moduli.ts";

interface ZkeyHeader {
  curve: SnarkjsCurve;
  format: "snarkjs";
  /** Wires, the constant 1 included. */
  nVars: number;
  nPublic: number;
  domainSize: number;
}

export interface Groth16Zkey extends ZkeyHeader {
  protocol: "groth16";
  /** `a`, `b1` and `b2` (G2) meet the whole witness; `c` meets it from index `nPublic + 1`. */
  points: Record<"a" | "b1" | "b2" | "c" | "h", Section>;
}

export interface PlonkZkey<Protocol = "plonk" | "fflonk"> extends ZkeyHeader {
  protocol: Protocol;
  /** Powers of tau in G1. */
  points: { powers: Section };
}

/** One member for each protocol, so that ruling protocols out narrows `points` too. */
export type Zkey = Groth16Zkey | PlonkZkey<"plonk"> | PlonkZkey<"fflonk">;

const PROTOCOLS: Record<number, Zkey["protocol"]> = { 1: "groth16", 2: "plonk", 10: "fflonk" };

/** Reads the header of a snarkjs proving key and finds its points. */
export async function readZkey(source: FileSource, options?: ReadOptions): Promise<Zkey> {
  const file = await Container.open(source, "zkey", options);
  const { protocol, header } = zkeyHeader(await file.header(1), await file.header(2));
  if (protocol === "groth16") return { ...header, protocol, points: groth16Points(file, header) };
  const { g1 } = pointSizes(header.curve);
  const powers =
    protocol === "plonk"
      ? file.records(14, "powers", header.domainSize + 6, g1)
      : file.records(16, "powers", 9 * header.domainSize + 18, g1);
  return { ...header, protocol, points: { powers } };
}

function groth16Points(file: Container, header: ZkeyHeader): Groth16Zkey["points"] {
  const { nVars, nPublic, domainSize } = header;
  const { g1, g2 } = pointSizes(header.curve);
  return {
    a: file.records(5, "a", nVars, g1),
    b1: file.records(6, "b1", nVars, g1),
    b2: file.records(7, "b2", nVars, g2),
    c: file.records(8, "c", nVars - nPublic - 1, g1),
    h: file.records(9, "h", domainSize, g1),
  };
}

/** The fields with which the headers of all three protocols begin, and the `rest`. */
export function zkeyHeader(
  first: Fields,
  fields: Fields,
): { protocol: Zkey["protocol"]; header: ZkeyHeader; rest: Fields } {
  const protocolId = first.u32();
  const protocol = PROTOCOLS[protocolId];
  if (!protocol) {
    throw badFile(`The zkey file's protocol ${protocolId} is none of Groth16, PLONK and FFLONK`);
  }
  const curve = curveWithBaseField(fields.modulus());
  if (curveWithOrder(fields.modulus()) !== curve) {
    throw badFile("The zkey file is damaged: its base and scalar fields are of different curves");
  }
  const [nVars, nPublic, domainSize] = [fields.u32(), fields.u32(), fields.u32()];
  return { protocol, header: { curve, format: "snarkjs", nVars, nPublic, domainSize }, rest: fields };
}
