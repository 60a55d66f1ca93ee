import { ignore } from "../util/abort.ts";
import { MIB } from "../util/bytes.ts";
import type { Opened } from "./kinds.ts";

/** Three seconds of a phone's network. */
const AHEAD_BYTES = 8 * MIB;

/**
 * Keeps reading while the caller is busy. `onArrival` hears of each piece, and of the end as `undefined`.
 * A failure comes out behind the pieces before it.
 */
export function readAhead(opened: Opened, onArrival: (piece?: Uint8Array) => void = ignore): Opened {
  const pieces: Uint8Array[] = [];
  let held = 0;
  let isOver = false;
  // One side waits only when nothing is held, and the other only when much is.
  let wake: () => void = ignore;
  const sleep = (): Promise<void> =>
    new Promise((resolve) => {
      wake = resolve;
    });
  const pump = async (): Promise<void> => {
    for (let piece = await opened.next(); piece; piece = await opened.next()) {
      pieces.push(piece);
      held += piece.length;
      onArrival(piece);
      wake();
      while (held >= AHEAD_BYTES) await sleep();
    }
    onArrival();
  };
  const pumping = pump();
  pumping.catch(ignore).then(() => {
    isOver = true;
    wake();
  });
  return {
    size: opened.size,
    announced: opened.announced,
    async next() {
      while (pieces.length === 0 && !isOver) await sleep();
      const piece = pieces.shift();
      if (!piece) await pumping;
      held -= piece?.length ?? 0;
      wake();
      return piece;
    },
    close: () => opened.close(),
  };
}
