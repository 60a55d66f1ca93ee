import { hasCode, MsmError } from "../errors.ts";

const FEWEST_POINTS = 2 ** 8;

const POINT_FAULTS: Partial<Record<MsmError["code"], string>> = {
  BAD_ENCODING: "is not validly encoded",
  NOT_ON_CURVE: "is not on the curve",
  NOT_IN_SUBGROUP: "is not in the prime-order subgroup",
};

/**
 * Works through the points from `from` to `to`, at most `most` at a time, and fewer where the engine
 * lacks the memory. An error counts points as the whole does.
 */
export async function* inParts<T>(
  { from = 0, to, most }: { from?: number; to: number; most: number },
  work: (start: number, end: number) => Promise<T>,
): AsyncGenerator<T> {
  let length = Math.min(to - from, most);
  for (let start = from; start < to; ) {
    const end = Math.min(start + length, to);
    try {
      yield await work(start, end);
      start = end;
    } catch (error) {
      if (!hasCode(error, "OUT_OF_MEMORY") || length <= FEWEST_POINTS) throw countedFrom(start, error);
      length = Math.ceil(length / 2);
    }
  }
}

function countedFrom(start: number, error: unknown): unknown {
  if (start === 0 || !(error instanceof MsmError) || error.index === undefined) return error;
  const index = start + error.index;
  const fault = POINT_FAULTS[error.code] ?? "is refused";
  return new MsmError(error.code, `Point ${index} ${fault}.`, { index, cause: error });
}
