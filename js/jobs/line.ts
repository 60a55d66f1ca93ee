import { deferred } from "../util/abort.ts";

export interface Place {
  /** Resolves when all who came earlier have left. */
  turn: Promise<unknown>;
  leave(): void;
}

/** Lets one go at a time, in the order in which they came. */
export class Line {
  #last: Promise<unknown> = Promise.resolve();

  join(): Place {
    const [turn, left] = [this.#last, deferred<void>()];
    this.#last = turn.then(() => left.promise);
    return { turn, leave: left.resolve };
  }
}
