import { Container } from "./container.ts";
import { curveWithBaseField, curveWithOrder, pointSizes, type SnarkjsCurve } from "./moduli.ts";
import { badFile, type FileSource, type Section } from "./source.ts";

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

export interface PlonkZkey extends ZkeyHeader {
  protocol: "plonk" | "fflonk";
  /** Powers of tau in G1. */
  points: { powers: Section };
}

export type Zkey = Groth16Zkey | PlonkZkey;

const PROTOCOLS: Record<number, Zkey["protocol"]> = { 1: "groth16", 2: "plonk", 10: "fflonk" };

/** Reads the header of a snarkjs proving key and finds its points. */
export async function readZkey(source: FileSource): Promise<Zkey> {
  const file = await Container.open(source, "zkey");
  const protocolId = (await file.header(1)).u32();
  const protocol = PROTOCOLS[protocolId];
  if (!protocol) {
    throw badFile(`The zkey file's protocol ${protocolId} is none of Groth16, PLONK and FFLONK`);
  }
  const header = await readHeader(file);
  const { nVars, nPublic, domainSize } = header;
  const { g1, g2 } = pointSizes(header.curve);
  if (protocol === "groth16") {
    const points = {
      a: file.records(5, "a", nVars, g1),
      b1: file.records(6, "b1", nVars, g1),
      b2: file.records(7, "b2", nVars, g2),
      c: file.records(8, "c", nVars - nPublic - 1, g1),
      h: file.records(9, "h", domainSize, g1),
    };
    return { ...header, protocol, points };
  }
  const powers =
    protocol === "plonk"
      ? file.records(14, "powers", domainSize + 6, g1)
      : file.records(16, "powers", 9 * domainSize + 18, g1);
  return { ...header, protocol, points: { powers } };
}

/** The fields with which the headers of all three protocols begin. */
async function readHeader(file: Container): Promise<ZkeyHeader> {
  const fields = await file.header(2);
  const curve = curveWithBaseField(fields.modulus());
  if (curveWithOrder(fields.modulus()) !== curve) {
    throw badFile("The zkey file is damaged: its base and scalar fields are of different curves");
  }
  return {
    curve,
    format: "snarkjs",
    nVars: fields.u32(),
    nPublic: fields.u32(),
    domainSize: fields.u32(),
  };
}
