/** `engine.fr`. */

import { badOption, MsmError } from "../errors.ts";
import { longestTransform, power, rootOfUnity } from "../fr/modular.ts";
import { runTransforms } from "../fr/transforms.ts";
import { CONVERSION_PIECE, readInteger } from "../input/bigint.ts";
import { countScalars, SCALAR_BYTES, ScalarCopy, viewScalars } from "../input/scalars.ts";
import type { Job } from "../jobs/job.ts";
import type { Runner } from "../jobs/runner.ts";
import { SCALAR_GENERATORS } from "../manifest.ts";
import type { NttOptions, ScalarField } from "../types.ts";
import { viewOf } from "../util/bytes.ts";
import { inPieces } from "../util/pace.ts";
import { checkOptions, ofType, type Rule } from "./options.ts";

export function createScalarField(runner: Runner): ScalarField {
  const { order, info, crew } = runner.pool;
  const longest = longestTransform(order);
  const root = (length: number): bigint => {
    if (Number.isInteger(length) && length > 0 && longest % length === 0) {
      return rootOfUnity(SCALAR_GENERATORS[info.curve], length, order);
    }
    const problem = `The length must be a power of two, at most ${longest} (2^${Math.log2(longest)})`;
    throw new MsmError("BAD_LENGTH", `${problem}, not ${String(length)}.`);
  };
  const nonzero: Rule = {
    wanted: "a bigint from 1 to r - 1",
    accepts: (value) => typeof value === "bigint" && value > 0n && value < order,
  };
  const rules = { inverse: ofType("boolean"), shift: nonzero, root: nonzero };

  const nttAll = async (vectors: unknown, given: unknown): Promise<never> => {
    crew.signal.throwIfAborted();
    const options = checkOptions<NttOptions>(given, "ntt", {
      refused: ["offset", "output", "integrity", "countPrefix"],
      rules,
    });
    const { inverse = false, shift = 1n, scalarFormat = "le", reduce = false } = options;
    if (!Array.isArray(vectors)) throw badOption("nttAll takes an array of vectors.");
    const roots = new Map<number, bigint>();
    const transforms = Array.from(vectors, (vector, position) => {
      const suffix = vectors.length > 1 ? ` of vector ${position}` : "";
      const view = viewScalars(vector, suffix);
      const length = countScalars(view);
      if (!roots.has(length)) roots.set(length, chooseRoot(root(length), options.root, length, order));
      const values = new ScalarCopy(view, scalarFormat, reduce, suffix);
      return { values, root: roots.get(length) as bigint, shift, inverse, isList: Array.isArray(view) };
    });
    const work = async (job: Job): Promise<unknown[]> => {
      for (const { values } of transforms) await values.convert(order, job.signal);
      const results: unknown[] = [];
      for (const [position, bytes] of (await runTransforms(job, transforms)).entries()) {
        results.push(transforms[position].isList ? await integersIn(bytes, job.signal) : job.deliver(bytes));
      }
      return results;
    };
    const secrets = transforms.map(({ values }) => values.take());
    return runner.run(options, work, secrets) as never;
  };
  const ntt = async (values: unknown, given: unknown): Promise<never> => (await nttAll([values], given))[0];
  return Object.freeze({ order, root, ntt, nttAll });
}

function chooseRoot(usual: bigint, given: bigint | undefined, length: number, order: bigint): bigint {
  if (given === undefined) return usual;
  if (length === 1 ? given === 1n : power(given, BigInt(length / 2), order) === order - 1n) return given;
  throw badOption(`root must have the order ${length}, which is the number of values.`);
}

async function integersIn(bytes: Uint8Array, signal: AbortSignal): Promise<bigint[]> {
  const [view, integers] = [viewOf(bytes), [] as bigint[]];
  const convert = (start: number, end: number): void => {
    for (let i = start; i < end; i++) integers.push(readInteger(view, i * SCALAR_BYTES, SCALAR_BYTES));
  };
  await inPieces(bytes.length / SCALAR_BYTES, CONVERSION_PIECE, convert, signal);
  return integers;
}
