import { concat } from "../util/bytes.ts";
import { breathe } from "../util/pace.ts";
import type { Opened } from "./kinds.ts";

const NOTHING = new Uint8Array();
const SIGNATURE_BYTES = 8;

export interface Pieces {
  /** It may give more or fewer bytes than are `wanted`. */
  next(wanted: number): Promise<Uint8Array | undefined>;
  /** Passes over up to `count` bytes without reading them, and tells how many. */
  skip?(count: number): number;
}

/** Cuts pieces of any size into the sizes asked for, copying only where it has to join them. */
export class Reader {
  /** Bytes handed out so far. */
  position = 0;
  #pieces: Pieces;
  #wanted = 0;
  #nextPiece: Opened["next"];
  #onAdvance: ((position: number) => void) | undefined;
  #rest: Uint8Array = NOTHING;

  constructor(pieces: Pieces, onAdvance?: (position: number) => void) {
    this.#pieces = pieces;
    this.#nextPiece = inTurns(() => pieces.next(this.#wanted));
    this.#onAdvance = onAdvance;
  }

  /**
   * The next `count` bytes, or fewer at the end. The bytes before a failure come out first, so that a
   * fault among them is found however the input was cut.
   */
  async read(count: number): Promise<Uint8Array> {
    await breathe();
    const first = await this.next(count);
    if (!first || first.length === count) return first ?? NOTHING;
    let joined: Uint8Array | undefined;
    let filled = first.length;
    while (filled < count) {
      await breathe();
      const piece = await this.next(count - filled).catch(() => undefined);
      if (!piece) break;
      if (!joined) {
        joined = new Uint8Array(count);
        joined.set(first);
      }
      joined.set(piece, filled);
      filled += piece.length;
    }
    return joined?.subarray(0, filled) ?? first;
  }

  /** The next `count` bytes, or fewer at the end, or before a failure that follows a whole signature. They stay. */
  async peek(count: number): Promise<Uint8Array> {
    this.#wanted = count;
    while (this.#rest.length < count) {
      const piece = await this.#nextPiece().catch((error) => {
        if (this.#rest.length < Math.min(count, SIGNATURE_BYTES)) throw error;
      });
      if (!piece) break;
      this.#rest = this.#rest.length > 0 ? concat([this.#rest, piece]) : piece;
      if (piece.length === 0) await breathe();
    }
    return this.#rest.subarray(0, count);
  }

  /** What is at hand, up to `most` bytes, or `undefined` at the end. */
  async next(most = Number.POSITIVE_INFINITY): Promise<Uint8Array | undefined> {
    if (this.#rest.length === 0) {
      this.#wanted = most;
      const piece = await this.#nextPiece();
      if (!piece) return undefined;
      this.#rest = piece;
    }
    const taken = this.#rest.subarray(0, most);
    this.#rest = this.#rest.subarray(taken.length);
    this.position += taken.length;
    this.#onAdvance?.(this.position);
    return taken;
  }

  /** Passes over `count` bytes, or fewer at the end. */
  async skip(count: number): Promise<void> {
    for (const end = this.position + count; this.position < end; ) {
      if (this.#rest.length === 0) this.position += this.#pieces.skip?.(end - this.position) ?? 0;
      if (this.position < end && !(await this.next(end - this.position))) return;
    }
  }
}

/** Reads take turns, so that a second reader can run on while the first waits. The end or a failure stays. */
export function inTurns(read: Opened["next"]): Opened["next"] {
  let last: Promise<Uint8Array | undefined> = Promise.resolve(NOTHING);
  return () => {
    last = last.then((piece) => piece && read());
    return last;
  };
}
