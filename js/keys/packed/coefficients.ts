/**
 * Coefficients as three lists of small numbers, which come out the same for each use of a template, so that
 * the compressor finds them again. A circuit walks through several arrays of wires at once, each at its own
 * pace, so a wire is told by its step from one of a few recent wires.
 */
import { viewOf } from "../../util/bytes.ts";
import { COEFFICIENT_BYTES } from "../key-file.ts";
import type { BlockToWrite, ReadBlock } from "./blocks.ts";
import { pushNumber, unzigzag, zigzag } from "./cursor.ts";
import { unfitToPack } from "./damage.ts";
import type { ValueDecoder, ValueEncoder } from "./values.ts";

const CONSTRAINT_AT = 4;
const WIRE_AT = 8;
const VALUE_AT = 12;

const TRACKS = 8;
/** A longer step starts a track of its own, in place of the one that has been idle for longest. */
const NEAR = 16;

/** Gives the wire at `step` from a track, and puts it first. */
function follow(tracks: Int32Array, track: number, step: number): number {
  const wire = (tracks[track] + step) | 0;
  for (let i = Math.abs(step) < NEAR ? track : TRACKS - 1; i > 0; i--) tracks[i] = tracks[i - 1];
  tracks[0] = wire;
  return wire;
}

function nearest(tracks: Int32Array, wire: number): number {
  let best = 0;
  for (let i = 1; i < TRACKS; i++) if (Math.abs(wire - tracks[i]) < Math.abs(wire - tracks[best])) best = i;
  return best;
}

export function encodeCoefficients(records: Uint8Array, encoder: ValueEncoder): BlockToWrite {
  const view = viewOf(records);
  const tracks = new Int32Array(TRACKS);
  const [heads, steps, values]: number[][] = [[], [], []];
  const stored: Uint8Array[] = [];
  for (let at = 0, lastConstraint = 0; at < records.length; at += COEFFICIENT_BYTES) {
    const matrix = view.getUint32(at, true);
    const constraint = view.getInt32(at + CONSTRAINT_AT, true);
    const wire = view.getInt32(at + WIRE_AT, true);
    if (matrix > 1) throw unfitToPack(`a coefficient is in matrix ${matrix}, and a key has two`);
    const track = nearest(tracks, wire);
    const step = (wire - tracks[track]) | 0;
    follow(tracks, track, step);
    pushNumber(heads, (zigzag(constraint - lastConstraint) * TRACKS + track) * 2 + matrix);
    pushNumber(steps, zigzag(step));
    pushNumber(values, encoder.encode(records.subarray(at + VALUE_AT, at + COEFFICIENT_BYTES), stored));
    lastConstraint = constraint;
  }
  const tokens = Uint8Array.from(heads.concat(steps, values));
  return { count: records.length / COEFFICIENT_BYTES, tokens, stored };
}

export function decodeCoefficients({ count, tokens, stored }: ReadBlock, decoder: ValueDecoder): Uint8Array {
  const records = new Uint8Array(count * COEFFICIENT_BYTES);
  const view = viewOf(records);
  for (let at = 0, constraint = 0; at < records.length; at += COEFFICIENT_BYTES) {
    const head = tokens.number();
    constraint = (constraint + unzigzag(head / (2 * TRACKS))) | 0;
    records[at] = head & 1;
    view.setInt32(at + CONSTRAINT_AT, constraint, true);
    // The track waits in the wire's place.
    records[at + WIRE_AT] = (head >> 1) & (TRACKS - 1);
  }
  const tracks = new Int32Array(TRACKS);
  for (let at = WIRE_AT; at < records.length; at += COEFFICIENT_BYTES) {
    view.setInt32(at, follow(tracks, records[at], unzigzag(tokens.number())), true);
  }
  const words = new Int32Array(records.buffer);
  for (let at = VALUE_AT; at < records.length; at += COEFFICIENT_BYTES) {
    decoder.decode(tokens.number(), stored, words, at >> 2);
  }
  return records;
}
