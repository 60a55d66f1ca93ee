/** snarkjs's zkey file, read from its start to its end. */
import { badFile } from "../errors.ts";
import { type Body, sectionsOf } from "../files/arriving.ts";
import { Container, checkSectionSize, Fields, MAX_HEADER_BYTES, sectionFault } from "../files/container.ts";
import { pointSizes } from "../files/moduli.ts";
import { zkeyHeader } from "../files/zkey.ts";
import { join, type Section } from "../source/file.ts";
import type { Reader } from "../source/reader.ts";
import { concat, MIB, viewOf } from "../util/bytes.ts";
import {
  COEFFICIENT_BYTES,
  type KeyFile,
  type KeyHeader,
  type KeySection,
  type PointRun,
} from "./key-file.ts";

const NAMES = ["", "protocol", "header", "ic", "coefficients", "a", "b1", "b2", "c", "h"] as const;
const [HEADER, IC, COEFFICIENTS] = [2, 3, 4];
const COUNT_BYTES = 4;
/** Reading them takes about twice their bytes in wasm. */
const COEFFICIENTS_AT_ONCE = 16384;
const RUN_BYTES = MIB;

/** The same file with its sections in the order of their ids. */
export async function inOrder(content: Section, signal: AbortSignal): Promise<Section> {
  return join((await Container.open(content, "zkey", { signal })).partsInOrder, "The key");
}

/**
 * `undefined` if points come before the header and the coefficients, as in no file that snarkjs writes. With `isOwn`,
 * the reader's bytes may be changed.
 */
export async function readZkeyFile(
  reader: Reader,
  size: number | undefined,
  isOwn: boolean,
): Promise<KeyFile | undefined> {
  const sections = sectionsOf(reader, "zkey", size);
  const early = new Map<number, Uint8Array>();
  let section = (await sections.next()).value;
  for (; section && section.id <= IC; section = (await sections.next()).value) {
    const { id, length } = section;
    if (id > 0 && early.has(id)) sectionFault("zkey", id, NAMES[id], "appears more than once");
    early.set(id, await section.read(id === IC ? length : Math.min(length, MAX_HEADER_BYTES)));
  }
  const fieldsOf = (id: number): Fields =>
    new Fields(early.get(id) as Uint8Array, `The zkey file's header (section ${id})`);
  if (!early.has(1) || !early.has(HEADER)) return undefined;
  const { protocol, header: shape, rest } = zkeyHeader(fieldsOf(1), fieldsOf(HEADER));
  if (protocol !== "groth16")
    throw badFile(`The zkey file is for ${protocol.toUpperCase()}, not for Groth16`);
  if (section?.id !== COEFFICIENTS) return undefined;

  const { curve, nVars, nPublic, domainSize } = shape;
  if (nPublic >= nVars || !Number.isInteger(Math.log2(domainSize))) {
    throw badFile(
      `The zkey file is damaged: it claims ${nPublic} public signals among ${nVars} wires, and a domain of ${domainSize}`,
    );
  }
  const { g1, g2 } = pointSizes(curve);
  const [alpha, , beta, gamma, , delta] = [g1, g1, g2, g2, g1, g2].map((width) => rest.bytes(width));
  const first = section;
  const count = await first.read(Math.min(COUNT_BYTES, first.length));
  const coefficients = new Fields(count, "The zkey file's coefficients (section 4)").u32();
  checkSectionSize("zkey", COEFFICIENTS, "coefficients", first.length, [
    coefficients,
    COEFFICIENT_BYTES,
    COUNT_BYTES,
  ]);
  const points = { a: nVars, b2: nVars, c: nVars - nPublic - 1, h: domainSize };
  const header: KeyHeader = { curve, nVars, nPublic, domainSize, coefficients, points };

  const verificationKey = (ic: Uint8Array): KeySection => {
    checkSectionSize("zkey", IC, "ic", ic.length, [nPublic + 1, g1]);
    return { name: "verificationKey", g1: concat([alpha, ic]), g2: concat([beta, gamma, delta]) };
  };
  async function* read(): AsyncGenerator<KeySection> {
    const seen = new Set([...early.keys(), COEFFICIENTS]);
    if (early.has(IC)) yield verificationKey(early.get(IC) as Uint8Array);
    yield {
      name: "coefficients",
      runs: runsOf(first, coefficients, COEFFICIENT_BYTES, COEFFICIENTS_AT_ONCE),
    };
    for await (const body of sections) {
      const name = NAMES[body.id];
      if (!name) continue;
      if (seen.has(body.id)) sectionFault("zkey", body.id, name, "appears more than once");
      seen.add(body.id);
      if (name === "ic") yield verificationKey(await body.read(body.length));
      if (name !== "a" && name !== "b1" && name !== "b2" && name !== "c" && name !== "h") continue;
      const [total, width] = [name === "b1" ? nVars : points[name], name === "b2" ? g2 : g1];
      checkSectionSize("zkey", body.id, name, body.length, [total, width]);
      if (name !== "b1") yield { name, format: "snarkjs", runs: finitePoints(body, total, width, isOwn) };
    }
    const missing = NAMES.findIndex((_, id) => id > 0 && !seen.has(id));
    if (missing > 0) sectionFault("zkey", missing, NAMES[missing], "is missing");
  }
  return { header, hasCircuit: false, isCompressed: false, sections: read() };
}

async function* runsOf(body: Body, count: number, size: number, most: number): AsyncGenerator<Uint8Array> {
  for (let left = count; left > 0; left -= most) yield await body.read(Math.min(left, most) * size);
}

/** Most signals are absent from A or from B, and a zkey has zeros for their points. */
async function* finitePoints(
  body: Body,
  count: number,
  size: number,
  isOwn: boolean,
): AsyncGenerator<PointRun> {
  let first = 0;
  for await (const all of runsOf(body, count, size, Math.floor(RUN_BYTES / size))) {
    const view = viewOf(all);
    const places = new Uint32Array(all.length / size);
    let length = 0;
    for (let start = 0; start < all.length; start += size) {
      let at = start;
      while (at < start + size && view.getInt32(at) === 0) at += 4;
      if (at < start + size) places[length++] = first + start / size;
    }
    const isWhole = length === places.length;
    const records = isWhole || isOwn ? all.subarray(0, length * size) : new Uint8Array(length * size);
    for (let i = 0; !isWhole && i < length; i++) {
      records.set(all.subarray((places[i] - first) * size, (places[i] - first + 1) * size), i * size);
    }
    first += places.length;
    if (length > 0) yield { records, places: places.subarray(0, length) };
  }
}
