import { GROUP_ORDERS } from "../../manifest.ts";
import type { Reader } from "../../source/reader.ts";
import { concat } from "../../util/bytes.ts";
import {
  COEFFICIENT_BYTES,
  type KeyFile,
  type KeyHeader,
  type KeySection,
  type PointRun,
  QUERIES,
  type QueryName,
} from "../key-file.ts";
import { BlockReader, BYTES, recordsOf } from "./blocks.ts";
import { decodeCoefficients } from "./coefficients.ts";
import { damaged } from "./damage.ts";
import {
  mayRepeat,
  type PackedHeader,
  placesIn,
  readHeader,
  recordBytes,
  VERSION,
  verificationKeyBytes,
} from "./header.ts";
import { decodePoints } from "./points.ts";
import { ValueDecoder } from "./values.ts";

export interface PackedKeyFile extends KeyFile {
  version: number;
  zkeySha256: Uint8Array;
}

/**
 * Resolves once the header has come. A run comes when its block has passed its checksum, and the sections end
 * when the file has. `size` is that of the whole file, where it is known.
 */
export async function readPackedKey(reader: Reader, size?: number): Promise<PackedKeyFile> {
  const packed = await readHeader(reader, size);
  const { header, circuitBytes, zkeySha256, isCompressed } = packed;
  const sections = readSections(reader, new BlockReader(reader, packed.checksum), packed);
  return { header, hasCircuit: circuitBytes > 0, sections, version: VERSION, zkeySha256, isCompressed };
}

async function* readSections(
  reader: Reader,
  blocks: BlockReader,
  packed: PackedHeader,
): AsyncGenerator<KeySection> {
  const { header, circuitBytes } = packed;
  const { g1, g2 } = verificationKeyBytes(header);
  const points = await readBytes(blocks, g1 + g2, "stored");
  yield { name: "verificationKey", g1: points.subarray(0, g1), g2: points.subarray(g1) };
  if (circuitBytes > 0) yield { name: "circuit", module: await readBytes(blocks, circuitBytes, "tokens") };
  yield { name: "coefficients", runs: readCoefficients(blocks, header) };
  for (const name of QUERIES) {
    yield { name, format: packed.isCompressed ? "packed" : "snarkjs", runs: readQuery(blocks, packed, name) };
  }
  const end = reader.position;
  while (await reader.next()) {
    if (reader.position > end) throw damaged(`it has trailing bytes after the ${end} of the key`);
  }
}

async function readBytes(blocks: BlockReader, total: number, part: "stored" | "tokens"): Promise<Uint8Array> {
  const pieces: Uint8Array[] = [];
  for await (const block of blocks.section(total, BYTES)) pieces.push(block[part].take(block.count));
  return concat(pieces);
}

async function* readCoefficients(
  blocks: BlockReader,
  { curve, coefficients }: KeyHeader,
): AsyncGenerator<Uint8Array> {
  const values = new ValueDecoder(GROUP_ORDERS[curve], coefficients);
  for await (const block of blocks.section(coefficients, recordsOf(COEFFICIENT_BYTES))) {
    yield decodeCoefficients(block, values);
  }
}

async function* readQuery(
  blocks: BlockReader,
  packed: PackedHeader,
  query: QueryName,
): AsyncGenerator<PointRun> {
  const width = recordBytes(packed, query);
  const end = placesIn(packed.header, query);
  let first = 0;
  for await (const block of blocks.section(packed.header.points[query], recordsOf(width))) {
    const run = decodePoints(block, [first, end], width, mayRepeat(packed, query));
    first = run.places[block.count - 1] + 1;
    yield run;
  }
}
