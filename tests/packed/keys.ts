/** Keys as plain data, to pack and to compare with what is read back. */
import { createHash } from "node:crypto";
import { QUERIES } from "../../js/keys/key-file.ts";
import { readPackedKey, writePackedKey } from "../../js/keys/packed/index.ts";
import { Reader } from "../../js/source/reader.ts";
import { dissect } from "../groth16/support.ts";

export const sha256 = (bytes) => createHash("sha256").update(bytes).digest();

/** What the prover keeps of a zkey. */
export async function keyOf(zkey) {
  const sections = dissect(zkey);
  const width = sections.header.readUInt32LE(0);
  const [nVars, nPublic, domainSize] = [0, 4, 8].map((at) => sections.header.readUInt32LE(width + 40 + at));
  const curve = width === 32 ? "bn254" : "bls12-381";
  const points = split(sections.header.subarray(width + 52), 2 * width);
  const queries = {};
  for (const name of QUERIES) {
    const all = split(sections[name], (name === "b2" ? 4 : 2) * width);
    const places = [...all.keys()].filter((place) => all[place].some((byte) => byte !== 0));
    queries[name] = { places, records: Buffer.concat(places.map((place) => all[place])) };
  }
  return {
    ...{ curve, nVars, nPublic, domainSize, zkeySha256: sha256(zkey), queries },
    g1: Buffer.concat([points[0], sections.ic]),
    g2: Buffer.concat([...points.slice(2, 6), ...points.slice(7)]),
    coefficients: Buffer.from(sections.coefficients.subarray(4)),
  };
}

export function split(bytes, size) {
  return Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) =>
    bytes.subarray(i * size, (i + 1) * size),
  );
}

export function keyFileOf(key, runLength = 5000) {
  const { curve, nVars, nPublic, domainSize, g1, g2, coefficients, queries } = key;
  const points = Object.fromEntries(QUERIES.map((name) => [name, queries[name].places.length]));
  async function* sections() {
    yield { name: "verificationKey", g1, g2 };
    yield { name: "coefficients", runs: split(coefficients, 44 * runLength) };
    for (const name of QUERIES) {
      const { places, records } = queries[name];
      const pieces = split(records, (records.length / places.length) * runLength);
      const runs = split(Uint32Array.from(places), runLength).map((some, i) => ({
        places: some,
        records: pieces[i],
      }));
      yield { name, format: "snarkjs", runs };
    }
  }
  const header = { curve, nVars, nPublic, domainSize, coefficients: coefficients.length / 44, points };
  return { header, hasCircuit: false, sections: sections() };
}

export async function pack(key, { compress = true, runLength, file = keyFileOf(key, runLength) } = {}) {
  const pieces = [];
  const options = { zkeySha256: key.zkeySha256, circuit: key.circuit, compress };
  for await (const piece of writePackedKey(file, options)) pieces.push(piece);
  return Buffer.concat(pieces);
}

export function readerOf(bytes, pieceBytes = 65536) {
  const pieces = split(new Uint8Array(bytes), pieceBytes).values();
  return new Reader({ next: async () => pieces.next().value });
}

export async function unpack(reader, size) {
  const file = await readPackedKey(reader, size);
  const { curve, nVars, nPublic, domainSize } = file.header;
  const key = { curve, nVars, nPublic, domainSize, zkeySha256: Buffer.from(file.zkeySha256), queries: {} };
  for await (const { name, g1, g2, module, runs: arriving = [] } of file.sections) {
    const runs = [];
    for await (const run of arriving) runs.push(run);
    if (name === "verificationKey") Object.assign(key, { g1: Buffer.from(g1), g2: Buffer.from(g2) });
    else if (name === "circuit") key.circuit = Buffer.from(module);
    else if (name === "coefficients") key.coefficients = Buffer.concat(runs);
    else {
      const records = Buffer.concat(runs.map((run) => run.records));
      key.queries[name] = { places: runs.flatMap((run) => [...run.places]), records };
    }
  }
  return key;
}

/** The key with its points in the "packed" format. */
export function compressed(key) {
  const element = key.curve === "bn254" ? 32 : 48;
  const queries = QUERIES.map((name) => {
    const width = name === "b2" ? 2 * element : element;
    const xs = split(key.queries[name].records, 2 * width).map((record) => {
      const x = Buffer.from(record.subarray(0, width));
      const first = split(record.subarray(width), element).find((part) => part.some((byte) => byte !== 0));
      if (first?.[0] % 2 === 1) x[width - 1] += 0x80;
      return x;
    });
    return [name, { places: key.queries[name].places, records: Buffer.concat(xs) }];
  });
  return { ...key, queries: Object.fromEntries(queries) };
}

/** The key with hashes for its long parts, which are slow to compare and to print. */
export function digestOf(value) {
  if (Array.isArray(value)) return digestOf(Buffer.from(Uint32Array.from(value).buffer));
  if (Buffer.isBuffer(value)) return sha256(value).toString("hex");
  if (typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, digestOf(part)]));
}
