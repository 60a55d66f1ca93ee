/** The handle of a vector. */
import { transformVector } from "../algebra/transforms.ts";
import { decodeVector, type HeldVector, operate, placeFor, readVector } from "../algebra/vector.ts";
import { badOption, MsmError } from "../errors.ts";
import { integersIn } from "../input/bigint.ts";
import { SCALAR_BYTES, ScalarCopy } from "../input/scalars.ts";
import type { Job } from "../jobs/job.ts";
import type { Runner } from "../jobs/runner.ts";
import type { Vector } from "../types.ts";
import { classOf } from "../util/bytes.ts";
import type { VectorOperation } from "../wasm/surface.ts";
import { checkTransform } from "./domain.ts";
import { type Operand, operandOf, runWith, vectorOwners } from "./operands.ts";
import { type AnyOptions, checkOptions, OF_SCALARS_ALONE, oneOf } from "./options.ts";
import { asyncDispose, Owner } from "./owner.ts";

const READING = { refused: ["offset", "integrity"], rules: { output: oneOf("bigint") } } as const;

/** Runs a call whose result is a new vector. `make` gets the operands as vectors. */
export async function newVector(
  runner: Runner,
  options: AnyOptions,
  operands: readonly Operand[],
  make: (job: Job, operands: HeldVector[]) => Promise<HeldVector>,
): Promise<Vector> {
  const work = async (job: Job): Promise<HeldVector> => {
    const made = await make(job, await asVectors(job, operands));
    job.keep(made.id);
    return made;
  };
  return createHandle(runner, await runWith(runner, options, operands, work));
}

/** One scalar of a call, which `name` is for. */
export function constantOf(value: unknown, name: string, options: AnyOptions): ScalarCopy {
  if (typeof value === "bigint") return new ScalarCopy([value], options, ` of ${name}`);
  throw badOption(`${name} takes a bigint there, not ${classOf(value)}.`);
}

export function checkCount(count: unknown, name: string, least = 0, most = Number.MAX_SAFE_INTEGER): number {
  if (Number.isInteger(count) && (count as number) >= least && (count as number) <= most)
    return count as number;
  const range = most === Number.MAX_SAFE_INTEGER ? "up" : `to ${most}`;
  throw new MsmError(
    "BAD_LENGTH",
    `${name} must be an integer from ${least} ${range}, not ${String(count)}.`,
  );
}

async function asVectors(job: Job, operands: readonly Operand[]): Promise<HeldVector[]> {
  const vectors: HeldVector[] = [];
  for (const operand of operands) {
    if (operand instanceof Owner) vectors.push(operand.held);
    else
      vectors.push(
        await decodeVector(job, operand, (await placeFor(job, operand.length, vectors[0]?.shard)).shard),
      );
  }
  return vectors;
}

async function read(
  job: Job,
  vector: HeldVector,
  { output, scalarFormat = "le" }: AnyOptions,
): Promise<Uint8Array | bigint[]> {
  const bytes = job.secret(new Uint8Array(vector.length * SCALAR_BYTES));
  await readVector(job, vector, output ? "le" : scalarFormat, (part, start) => {
    bytes.set(part, start * SCALAR_BYTES);
    job.report(start / vector.length);
  });
  return output ? integersIn(bytes, job.signal) : job.deliver(bytes);
}

function createHandle(runner: Runner, held: HeldVector): Vector {
  const { length } = held;
  const owner = new Owner(runner, held, "This vector has been disposed of.");
  const begin = (name: string, given: unknown, usage = OF_SCALARS_ALONE): AnyOptions => {
    owner.check();
    return checkOptions(given, name, usage);
  };
  const apply =
    (operation: VectorOperation, resultLength: number, first = 0) =>
    async (job: Job, operands: HeldVector[]): Promise<HeldVector> =>
      operate(job, operation, operands, await placeFor(job, resultLength, held.shard), {
        first,
        report: job.report,
      });
  const alike = (other: unknown, name: string): Operand => {
    if (classOf(other) !== "Vector")
      throw badOption(`${name} takes a vector, not ${classOf(other)}. See fr.vector.`);
    const { length: otherLength } = other as Vector;
    if (otherLength === length) return operandOf(runner, other, {});
    throw new MsmError("BAD_LENGTH", `This vector has ${length} elements, and the other ${otherLength}.`);
  };
  const elementwise = (name: "add" | "sub" | "mul") => async (other: unknown, given: unknown) => {
    const options = begin(name, given);
    const operand = typeof other === "bigint" ? constantOf(other, name, options) : alike(other, name);
    return newVector(runner, options, [owner, operand], apply(name, length));
  };
  const alone = (name: "invert" | "runningProduct") => async (given: unknown) =>
    newVector(runner, begin(name, given), [owner], apply(name, length));
  const toScalar = (name: "dot" | "evaluate", options: AnyOptions, other: Operand): Promise<bigint> =>
    runWith(runner, options, [owner, other], async (job) => {
      const result = await apply(name, 1)(job, await asVectors(job, [owner, other]));
      return (await read(job, result, { output: "bigint" }))[0] as bigint;
    });

  const vector: Vector = {
    length,
    async read(given) {
      const options = begin("read", given, READING);
      return runWith(runner, options, [owner], (job) => read(job, held, options)) as never;
    },
    add: elementwise("add"),
    sub: elementwise("sub"),
    mul: elementwise("mul"),
    invert: alone("invert"),
    runningProduct: alone("runningProduct"),
    async slice(start = 0, end = length, given = undefined) {
      const options = begin("slice", given);
      checkCount(end, "The slice's end", checkCount(start, "The slice's start", 0, length), length);
      return newVector(runner, options, [owner], apply("slice", end - start, start));
    },
    resize: async (count, given) =>
      newVector(runner, begin("resize", given), [owner], apply("slice", checkCount(count, "The new length"))),
    async ntt(given) {
      owner.check();
      const { options, domainOf } = checkTransform(runner.pool, given, OF_SCALARS_ALONE);
      const domain = domainOf(length);
      return newVector(runner, options, [owner], (job) => transformVector(job, held, domain));
    },
    dot: async (other, given) => toScalar("dot", begin("dot", given), alike(other, "dot")),
    async evaluate(z, given) {
      const options = begin("evaluate", given);
      return toScalar("evaluate", options, constantOf(z, "evaluate", options));
    },
    async divideAt(z, given) {
      const options = begin("divideAt", given);
      const operands = [owner, constantOf(z, "divideAt", options)];
      return newVector(runner, options, operands, apply("divideAt", Math.max(length - 1, 0)));
    },
    dispose: owner.dispose,
    [asyncDispose]: owner.dispose,
    [Symbol.toStringTag]: "Vector",
  };
  vectorOwners.set(vector, owner);
  return Object.freeze(vector);
}
