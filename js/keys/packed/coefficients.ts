/**
 * Coefficients as three lists of small numbers, which come out the same for each use of a template, so that
 * the compressor finds them again. A circuit walks through several arrays of wires at once, each at its own
 * pace, so a wire is told by its step from one of a few recent wires.
 */
import { viewOf } from "../../util/bytes.ts";
import { COEFFICIENT_BYTES } from "../key-file.ts";
import type { BlockToWrite, ReadBlock } from "./blocks.ts";
import { pushNumber } from "./cursor.ts";
import { malformed, unfitToPack } from "./damage.ts";
import { Dictionary } from "./dictionary.ts";
import { copyWords } from "./words.ts";

const VALUE_AT = 12;
const VALUE_BYTES = COEFFICIENT_BYTES - VALUE_AT;
const MAX_VALUES = 65536;
const TRACKS = 8;
/** A longer step starts a track of its own, in place of the one that has been idle for longest. */
const NEAR = 16;

/** 0, -1, 1, -2 and so on as 0, 1, 2, 3. Steps wrap at 2^32. */
const zigzag = (step: number): number => ((step << 1) ^ (step >> 31)) >>> 0;
const unzigzag = (number: number): number => (number >>> 1) ^ -(number & 1);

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

/** For the blocks of one key, in order: they share the values. */
export function coefficientEncoder(): (records: Uint8Array) => BlockToWrite {
  const dictionary = new Dictionary(MAX_VALUES, VALUE_BYTES);
  return (records) => {
    const view = viewOf(records);
    const tracks = new Int32Array(TRACKS);
    const [heads, steps, values]: number[][] = [[], [], []];
    const stored: Uint8Array[] = [];
    for (let at = 0, lastConstraint = 0; at < records.length; at += COEFFICIENT_BYTES) {
      const matrix = view.getUint32(at, true);
      const constraint = view.getInt32(at + 4, true);
      const wire = view.getInt32(at + 8, true);
      if (matrix > 1) throw unfitToPack(`a coefficient is in matrix ${matrix}, and a key has two`);
      const track = nearest(tracks, wire);
      const step = (wire - tracks[track]) | 0;
      follow(tracks, track, step);
      pushNumber(heads, (zigzag(constraint - lastConstraint) * TRACKS + track) * 2 + matrix);
      pushNumber(steps, zigzag(step));
      lastConstraint = constraint;

      const value = records.subarray(at + VALUE_AT, at + COEFFICIENT_BYTES);
      const number = dictionary.findOrAdd(value);
      if (number === undefined) stored.push(value);
      pushNumber(values, number === undefined ? 0 : number + 1);
    }
    return {
      count: records.length / COEFFICIENT_BYTES,
      tokens: Uint8Array.from(heads.concat(steps, values)),
      stored,
    };
  };
}

/** For the blocks of one key, which has `total` coefficients, in order. */
export function coefficientDecoder(total: number): (block: ReadBlock) => Uint8Array {
  const dictionary = new Uint8Array(Math.min(total, MAX_VALUES) * VALUE_BYTES);
  const values = viewOf(dictionary);
  let size = 0;
  return ({ count, tokens, stored }) => {
    const records = new Uint8Array(count * COEFFICIENT_BYTES);
    const view = viewOf(records);
    for (let at = 0, constraint = 0; at < records.length; at += COEFFICIENT_BYTES) {
      const head = tokens.number();
      constraint = (constraint + unzigzag(head / (2 * TRACKS))) | 0;
      records[at] = head & 1;
      view.setInt32(at + 4, constraint, true);
      // The track waits in the wire's place.
      records[at + 8] = (head >> 1) & (TRACKS - 1);
    }
    const tracks = new Int32Array(TRACKS);
    for (let at = 8; at < records.length; at += COEFFICIENT_BYTES) {
      view.setInt32(at, follow(tracks, records[at], unzigzag(tokens.number())), true);
    }
    for (let at = VALUE_AT; at < records.length; at += COEFFICIENT_BYTES) {
      let number = tokens.number() - 1;
      if (number < 0) {
        number = size % MAX_VALUES;
        size = number + 1;
        dictionary.set(stored.take(VALUE_BYTES), number * VALUE_BYTES);
      }
      if (number >= size) throw malformed();
      copyWords(values, number * VALUE_BYTES, view, at, VALUE_BYTES);
    }
    return records;
  };
}
