/** `engine.fr`. */
import { runTransforms } from "../algebra/transforms.ts";
import { operate, placeFor } from "../algebra/vector.ts";
import { badOption } from "../errors.ts";
import { integersIn } from "../input/bigint.ts";
import { ScalarCopy } from "../input/scalars.ts";
import type { Runner } from "../jobs/runner.ts";
import type { ScalarField, Vector } from "../types.ts";
import { classOf } from "../util/bytes.ts";
import { checkTransform, rootOfUnity } from "./domain.ts";
import { operandOf, runWith } from "./operands.ts";
import { type AnyOptions, checkOptions, OF_SCALARS_ALONE } from "./options.ts";
import { checkCount, constantOf, newVector } from "./vector.ts";

export function createScalarField(runner: Runner): ScalarField {
  const { pool } = runner;
  const begin = (name: string, given: unknown): AnyOptions => {
    pool.crew.signal.throwIfAborted();
    return checkOptions(given, name, OF_SCALARS_ALONE);
  };
  const copyOf = (values: unknown, options: AnyOptions, suffix?: string): ScalarCopy =>
    new ScalarCopy(values, { scalarFormat: "le", ...options }, suffix);

  const nttAll = async (lists: unknown, given: unknown): Promise<never> => {
    pool.crew.signal.throwIfAborted();
    const { options, domainOf } = checkTransform(pool, given, OF_SCALARS_ALONE);
    if (!Array.isArray(lists)) throw badOption("nttAll takes an array of vectors.");
    const transforms = Array.from(lists, (list, position) => {
      const values = copyOf(list, options, lists.length > 1 ? ` of vector ${position}` : "");
      return { values, domain: domainOf(values.length), isList: Array.isArray(list) };
    });
    const copies = transforms.map(({ values }) => values);
    return runWith(runner, options, copies, async (job) => {
      const results: unknown[] = [];
      for (const [position, bytes] of (await runTransforms(job, transforms)).entries()) {
        results.push(transforms[position].isList ? await integersIn(bytes, job.signal) : job.deliver(bytes));
      }
      return results as never;
    });
  };

  const field: ScalarField = {
    order: pool.order,
    root: (length) => rootOfUnity(pool, length),
    async ntt(values, given) {
      if (classOf(values) !== "Vector") return (await nttAll([values], given))[0];
      operandOf(runner, values, {});
      return (values as Vector).ntt(given) as never;
    },
    nttAll,
    async vector(values, given) {
      const options = begin("vector", given);
      return newVector(runner, options, [copyOf(values, options)], async (_, [vector]) => vector);
    },
    async powers(base, count, given) {
      const options = begin("powers", given);
      checkCount(count, "The number of powers");
      return newVector(runner, options, [constantOf(base, "powers", options)], async (job, operands) =>
        operate(job, "powers", operands, await placeFor(job, count), { report: job.report }),
      );
    },
  };
  return Object.freeze(field);
}
