import { type Failure, type Figure, failure, median } from "./results.ts";

/** Does the work once, and resolves to its milliseconds. It rejects if the answer is wrong. */
export type Trial = () => Promise<number>;

/** Takes what must be undone once a race is over. */
export type Defer = (cleanUp: () => unknown) => void;

/** Does all that is not timed. */
export type Contender = (defer: Defer) => Promise<Trial> | Trial;

export type Timing = Figure | Failure;

export async function withCleanUp<T>(body: (defer: Defer) => Promise<T>): Promise<T> {
  const cleanUps: (() => unknown)[] = [];
  try {
    return await body((cleanUp) => cleanUps.unshift(cleanUp));
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
}

/** The milliseconds that `compute` takes. The clock stops before `check` sees its result. */
export async function timed<T>(
  compute: () => T | Promise<T>,
  check: (result: T) => unknown,
): Promise<number> {
  const start = performance.now();
  const result = await compute();
  const ms = performance.now() - start;
  await check(result);
  return ms;
}

export function toHex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function checkAnswer(
  answer: Uint8Array | string | number,
  expected: Uint8Array | string | number,
): void {
  const [got, wanted] = [answer, expected].map((value) =>
    value instanceof Uint8Array ? toHex(value) : value,
  );
  if (got !== wanted) throw new Error(`Wrong answer: ${got} instead of ${wanted}`);
}

/**
 * Runs each contender once a round, in turn, so that a change in the machine's speed meets them all. One that fails
 * drops out, with none of its times.
 */
export function race<Name extends string>(
  contenders: Record<Name, Contender>,
  rounds: number,
): Promise<Record<Name, Timing>> {
  return withCleanUp(async (defer) => {
    const timings = {} as Record<Name, Timing>;
    const running = new Map<Name, { trial: Trial; samples: number[] }>();
    for (const name of Object.keys(contenders) as Name[]) {
      try {
        running.set(name, { trial: await contenders[name](defer), samples: [] });
      } catch (error) {
        timings[name] = failure(error);
      }
    }
    for (let round = 0; round < rounds; round++) {
      for (const [name, { trial, samples }] of running) {
        try {
          samples.push(await trial());
          timings[name] = { value: Math.min(...samples), unit: "ms", samples };
        } catch (error) {
          timings[name] = failure(error);
          running.delete(name);
        }
      }
    }
    return timings;
  });
}

const WARM_UP = { calls: 3, steadyMs: 400, gain: 1.15 };

/**
 * Repeats `trial` until it has stopped getting faster. A runtime compiles hot wasm in the background, and uses that
 * code from a function's next call on.
 */
export async function warmUp(trial: Trial): Promise<void> {
  let best = Infinity;
  let end = 0;
  for (let call = 0; call < WARM_UP.calls || performance.now() < end; call++) {
    const ms = await trial();
    if (ms * WARM_UP.gain >= best) continue;
    best = ms;
    end = performance.now() + WARM_UP.steadyMs;
  }
}

const CALLS_BEFORE_WARM = 2;
const WARM_CALLS = 3;

/** The time of the first call, and the median of some later ones. */
export async function firstAndWarm(trial: Trial): Promise<{ first: number; warm: number }> {
  const times: number[] = [];
  while (times.length < CALLS_BEFORE_WARM + WARM_CALLS) times.push(await trial());
  return { first: times[0], warm: median(times.slice(CALLS_BEFORE_WARM)) };
}
