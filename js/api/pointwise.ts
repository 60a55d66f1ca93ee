/** The calls that give many points. In `add` and `scale`, each shard works on the points that it holds. */
import { multiplesOf, transformPoints } from "../algebra/points.ts";
import type { Domain } from "../algebra/transforms.ts";
import { hasCode, MsmError, withHint } from "../errors.ts";
import { recordSize } from "../input/scalars.ts";
import type { Job } from "../jobs/job.ts";
import { inputOf } from "../msm/msm.ts";
import type { Range } from "../pool/deal.ts";
import type { Point } from "../types.ts";
import { ignore } from "../util/abort.ts";
import { type Report, split } from "../util/progress.ts";
import type { Refusal, ScalarInput } from "../wasm/surface.ts";
import { type GroupContext, heldOf, type Stored } from "./context.ts";
import { collectPoints } from "./export.ts";
import type { PointLoad } from "./load.ts";
import { lengthOf, operandOf, runWith, scalarsOf } from "./operands.ts";
import type { AnyOptions } from "./options.ts";

/** A thread's table and buckets take no more room than this many bases. */
const WORKING_POINTS = 24 * 256;

type Results = Promise<Uint8Array | Point[]>;

/** The options of each of two lists. `integrity` has the hashes of the first and then of the second. */
export function optionsOfLists(points: unknown, options: AnyOptions): AnyOptions[] {
  const hashes = options.integrity && [options.integrity].flat();
  const first = Array.isArray(points) ? points.length : 1;
  return [[0, first], [first]].map((part) => ({ ...options, integrity: hashes?.slice(...part) }));
}

/** Loads two lists that must be equally long. `name` is what a message calls the second. */
export async function loadBoth(
  job: Job,
  first: PointLoad,
  second: PointLoad,
  name: string,
  report: Report,
): Promise<[Stored, Stored]> {
  const [reportFirst, reportSecond] = split(report, [1, 1]);
  const points = await first.run(job, reportFirst, (length) =>
    checkCount(length, second.input.length ?? length, name),
  );
  const others = await second
    .run(job, reportSecond, (length) => checkCount(points.length, length, name))
    .catch((error) => {
      const isAboutPoint = hasCode(error, "BAD_ENCODING", "NOT_ON_CURVE", "NOT_IN_SUBGROUP");
      throw isAboutPoint ? withHint(error, "It is in the second list.") : error;
    });
  return [points, others];
}

export function add(group: GroupContext, first: PointLoad, second: PointLoad, options: AnyOptions): Results {
  return group.runner.run(options, async (job) => {
    const [reportLoad, report] = split(job.report, [4, 1]);
    return collect(job, ...(await loadBoth(job, first, second, "others", reportLoad)), report);
  });
}

export function multiples(
  group: GroupContext,
  load: PointLoad,
  given: unknown,
  options: AnyOptions,
): Results {
  const { output } = load.defaults;
  const operand = operandOf(group.runner, given, load.defaults);
  return runWith(group.runner, options, [operand], async (job) => {
    const point = await load.run(job, ignore, (length) => {
      if (length !== 1)
        throw new MsmError("BAD_LENGTH", `multiples takes one point, not ${length}. For many, use scale.`);
    });
    const encode = await multiplesOf(job, heldOf(point), await scalarsOf(job, operand), output);
    return collectPoints(group, lengthOf(operand), output, job, encode);
  });
}

export function ntt(
  group: GroupContext,
  load: PointLoad,
  domainOf: (length: number) => Domain,
  options: AnyOptions,
): Results {
  const { output } = load.defaults;
  return group.runner.run(options, async (job) => {
    const [reportLoad, reportTransform, report] = split(job.report, [2, 97, 1]);
    const points = await load.run(job, reportLoad, domainOf);
    const encode = await transformPoints(
      job,
      heldOf(points),
      domainOf(points.length),
      output,
      reportTransform,
    );
    return collectPoints(group, points.length, output, { signal: job.signal, report }, encode);
  });
}

export function scale(group: GroupContext, load: PointLoad, given: unknown, options: AnyOptions): Results {
  const { pool } = group.runner;
  const isOne = typeof given === "bigint";
  const operand = operandOf(group.runner, isOne ? [given] : given, load.defaults);
  return runWith(group.runner, options, [operand], async (job) => {
    const [reportLoad, report] = split(job.report, [1, 9]);
    const points = await load.run(job, reportLoad, (length) =>
      checkCount(length, isOne ? length : lengthOf(operand), "scalars"),
    );
    const scalars = await scalarsOf(job, operand);
    const partOf = (shard: number, range: Range): Uint8Array =>
      isOne
        ? scalars.bytes.slice()
        : pool.deal.partOf(shard, scalars.bytes, recordSize(scalars), 0, pool.deal.localRange(shard, range));
    return collect(job, points, points, report, (shard, range) =>
      inputOf(scalars, partOf(shard, range), shard),
    );
  });
}

function checkCount(length: number, count: number, name: string): void {
  if (count !== length) throw new MsmError("BAD_LENGTH", `There are ${length} points but ${count} ${name}.`);
}

async function collect(
  job: Job,
  { group, id, length, defaults: { output } }: Stored,
  others: Stored,
  report: Report,
  partOf?: (shard: number, range: Range) => ScalarInput,
): Results {
  const { pool } = group.runner;
  const { deal } = pool;
  const working = (WORKING_POINTS * group.description.pointMemory * pool.info.threads) / deal.shards;
  job.declareNeed(working);
  await job.makeRoom(working);
  return collectPoints(group, length, output, { signal: job.signal, report }, async (range, size, run) => {
    // A shard counts scalars from the first that it was given.
    const inBases = ([shard, refusal]: [number, Refusal]): [number, Refusal] => [
      shard,
      refusal.index === undefined
        ? refusal
        : { ...refusal, index: refusal.index + deal.heldBefore(shard, range.start) },
    ];
    const parts = await pool.all(
      "startPointwise",
      (shard) => {
        const { start, count } = deal.localRange(shard, range);
        return [id, start, count, output, others.id, partOf?.(shard, range)];
      },
      run,
      (refusals) => pool.firstFault(new Map([...refusals].map(inBases)), (index) => `Scalar ${index}`),
    );
    return deal.gather(parts, size, range);
  });
}
