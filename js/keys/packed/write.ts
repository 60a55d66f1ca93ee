import { GROUP_ORDERS } from "../../manifest.ts";
import { concat } from "../../util/bytes.ts";
import { breathe } from "../../util/pace.ts";
import {
  COEFFICIENT_BYTES,
  type KeyFile,
  type KeyHeader,
  type PointRun,
  QUERIES,
  type QueryName,
} from "../key-file.ts";
import { BlockWriter, BYTES, MAX_RECORDS, recordsOf } from "./blocks.ts";
import { encodeCoefficients } from "./coefficients.ts";
import { packPoints, widthsOf } from "./coordinates.ts";
import { unfitToPack } from "./damage.ts";
import { encodeHeader, faultIn, mayRepeat, type PackedHeader, recordBytes } from "./header.ts";
import { encodePoints } from "./points.ts";
import { ValueEncoder } from "./values.ts";

export interface PackOptions {
  /** 32 bytes. */
  zkeySha256: Uint8Array;
  circuit?: Uint8Array | undefined;
  compress: boolean;
}

const ORDER = ["verificationKey", "coefficients", ...QUERIES];
const PLACE_BYTES = 4;
const NOTHING = new Uint8Array();

/**
 * The file in pieces, which depend on nothing but the key and the options. The key is in the `"snarkjs"`
 * format, with exact counts. Its points must have been checked, since compressing hides a wrong y.
 */
export async function* writePackedKey(
  { header, sections }: KeyFile,
  { zkeySha256, circuit = NOTHING, compress }: PackOptions,
): AsyncGenerator<Uint8Array> {
  const packed = { header, isCompressed: compress, circuitBytes: circuit.length, zkeySha256 };
  const fault = faultIn(packed);
  if (fault) throw unfitToPack(`it has ${fault}`);
  const { bytes, checksum } = encodeHeader(packed);
  yield bytes;
  const blocks = new BlockWriter(checksum);
  const missing = [...ORDER];
  for await (const section of sections) {
    if (section.name !== missing.shift() || ("format" in section && section.format !== "snarkjs")) {
      throw unfitToPack("it is packed already, or its sections are out of order");
    }
    if (section.name === "verificationKey") {
      yield* writeBytes(blocks, concat([section.g1, section.g2]), "stored");
      yield* writeBytes(blocks, circuit, "tokens");
    } else if (section.name === "coefficients") {
      yield* writeCoefficients(blocks, section.runs, header);
    } else if ("format" in section) {
      yield* writeQuery(blocks, section.runs, packed, section.name);
    }
  }
  if (missing.length > 0) throw changed();
}

async function* writeBytes(
  blocks: BlockWriter,
  bytes: Uint8Array,
  part: "stored" | "tokens",
): AsyncGenerator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += BYTES.most) {
    await breathe();
    const piece = bytes.subarray(at, at + BYTES.most);
    const [tokens, stored] = part === "tokens" ? [piece, NOTHING] : [NOTHING, piece];
    yield blocks.write({ count: piece.length, tokens, stored: [stored] }, BYTES);
  }
}

async function* writeCoefficients(
  blocks: BlockWriter,
  runs: AsyncIterable<Uint8Array>,
  { curve, coefficients }: KeyHeader,
): AsyncGenerator<Uint8Array> {
  const items = recordsOf(COEFFICIENT_BYTES);
  const values = new ValueEncoder(GROUP_ORDERS[curve]);
  for await (const [records] of recut(runs, (run) => [run], [COEFFICIENT_BYTES], coefficients)) {
    yield blocks.write(encodeCoefficients(records, values), items);
  }
}

async function* writeQuery(
  blocks: BlockWriter,
  runs: AsyncIterable<PointRun>,
  packed: PackedHeader,
  query: QueryName,
): AsyncGenerator<Uint8Array> {
  const { curve, points } = packed.header;
  const items = recordsOf(recordBytes(packed, query));
  const columnsOf = ({ records, places }: PointRun) => [
    records,
    new Uint8Array(places.buffer, places.byteOffset, places.byteLength),
  ];
  const widths = [2 * widthsOf(curve, query).coordinate, PLACE_BYTES];
  let first = 0;
  for await (const [whole, placeBytes] of recut(runs, columnsOf, widths, points[query])) {
    const places = new Uint32Array(placeBytes.buffer, 0, placeBytes.length / PLACE_BYTES);
    const records = packed.isCompressed ? packPoints(whole, places, curve, query) : whole;
    yield blocks.write(encodePoints({ records, places }, first, mayRepeat(packed, query)), items);
    first = places[places.length - 1] + 1;
  }
}

/** Cuts runs of `total` rows into those of whole blocks. Each is overwritten by the next. */
async function* recut<Run>(
  runs: AsyncIterable<Run>,
  columnsOf: (run: Run) => Uint8Array[],
  widths: number[],
  total: number,
): AsyncGenerator<Uint8Array[]> {
  const buffers = widths.map((width) => new Uint8Array(Math.min(total, MAX_RECORDS) * width));
  let left = total;
  let filled = 0;
  for await (const run of runs) {
    const columns = columnsOf(run);
    const count = columns[0].length / widths[0];
    if (count > left) throw changed();
    for (let row = 0; row < count; ) {
      const taken = Math.min(count - row, MAX_RECORDS - filled);
      for (const [i, width] of widths.entries()) {
        buffers[i].set(columns[i].subarray(row * width, (row + taken) * width), filled * width);
      }
      row += taken;
      filled += taken;
      left -= taken;
      if (filled < MAX_RECORDS && left > 0) break;
      yield buffers.map((buffer, i) => buffer.subarray(0, filled * widths[i]));
      filled = 0;
      await breathe();
    }
  }
  if (left > 0) throw changed();
}

function changed(): Error {
  return unfitToPack("it does not hold what was counted, so it may have changed while it was read");
}
