import { concat } from "../util/bytes.ts";
import { breathe } from "../util/pace.ts";
import type { Opened } from "./kinds.ts";

const NOTHING = new Uint8Array();

/** Cuts pieces of any size into the sizes asked for, copying only where it has to join them. */
export class Reader {
  /** Bytes handed out so far. */
  position = 0;
  #pieces: Pick<Opened, "next">;
  #onAdvance: ((position: number) => void) | undefined;
  #rest: Uint8Array = NOTHING;
  #failure: { error: unknown } | undefined;

  constructor(pieces: Pick<Opened, "next">, onAdvance?: (position: number) => void) {
    this.#pieces = pieces;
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

  /** As `read`, but a longer piece comes out whole. */
  async readAtLeast(count: number): Promise<Uint8Array> {
    const first = (await this.next()) ?? NOTHING;
    if (first.length >= count) return first;
    return concat([first, await this.read(count - first.length).catch(() => NOTHING)]);
  }

  /** What is at hand, up to `most` bytes, or `undefined` at the end. */
  async next(most = Number.POSITIVE_INFINITY): Promise<Uint8Array | undefined> {
    if (this.#failure) throw this.#failure.error;
    if (this.#rest.length === 0) {
      const piece = await this.#pieces.next().catch((error) => {
        this.#failure = { error };
        throw error;
      });
      if (!piece) return undefined;
      this.#rest = piece;
    }
    const taken = this.#rest.subarray(0, most);
    this.#rest = this.#rest.subarray(taken.length);
    this.position += taken.length;
    this.#onAdvance?.(this.position);
    return taken;
  }
}
