/** `add` and `scale`. Each shard works on the points that it holds. */
import { hasCode, MsmError, withHint } from "../errors.ts";
import { countScalars, SCALAR_BYTES, ScalarCopy, viewScalars } from "../input/scalars.ts";
import type { Job } from "../jobs/job.ts";
import type { Range } from "../pool/deal.ts";
import type { Point } from "../types.ts";
import { type Report, split } from "../util/progress.ts";
import type { Refusal, ScalarInput } from "../wasm/surface.ts";
import type { GroupContext, Stored } from "./context.ts";
import { collectPoints } from "./export.ts";
import type { PointLoad } from "./load.ts";
import type { AnyOptions } from "./options.ts";

/** A thread's table and buckets take no more room than this many bases. */
const WORKING_POINTS = 24 * 256;

type Results = Promise<Uint8Array | Point[]>;

/** The options of each of `add`'s two lists. `integrity` has the hashes of the first and then of the second. */
export function optionsOfLists(points: unknown, options: AnyOptions): AnyOptions[] {
  const hashes = options.integrity && [options.integrity].flat();
  const first = Array.isArray(points) ? points.length : 1;
  return [[0, first], [first]].map((part) => ({ ...options, integrity: hashes?.slice(...part) }));
}

export function add(group: GroupContext, first: PointLoad, second: PointLoad, options: AnyOptions): Results {
  return group.runner.run(options, async (job) => {
    const [reportFirst, reportSecond, report] = split(job.report, [2, 2, 1]);
    const points = await first.run(job, reportFirst, (length) =>
      checkCount(length, second.input.length ?? length, "others"),
    );
    const others = await second
      .run(job, reportSecond, (length) => checkCount(points.length, length, "others"))
      .catch((error) => {
        const isAboutPoint = hasCode(error, "BAD_ENCODING", "NOT_ON_CURVE", "NOT_IN_SUBGROUP");
        throw isAboutPoint ? withHint(error, "It is in the second list.") : error;
      });
    return collect(job, points, others, report);
  });
}

export function scale(group: GroupContext, load: PointLoad, given: unknown, options: AnyOptions): Results {
  const { pool } = group.runner;
  const isOne = typeof given === "bigint";
  const view = viewScalars(isOne ? [given] : given);
  const scalars = new ScalarCopy(view, load.defaults.scalarFormat, load.defaults.reduce);
  const bytes = scalars.take();
  const count = countScalars(bytes);
  const partOf = (shard: number, range: Range): ScalarInput => ({
    bytes: isOne
      ? bytes.slice()
      : pool.deal.partOf(shard, bytes, SCALAR_BYTES, 0, pool.deal.localRange(shard, range)),
    format: scalars.format,
    reduce: scalars.reduce,
  });
  const work = async (job: Job): Results => {
    await scalars.convert(pool.order, job.signal);
    const [reportLoad, report] = split(job.report, [1, 9]);
    const points = await load.run(job, reportLoad, (length) =>
      checkCount(length, isOne ? length : count, "scalars"),
    );
    return collect(job, points, points, report, partOf);
  };
  return group.runner.run(options, work, [bytes]);
}

function checkCount(length: number, count: number, name: string): void {
  if (count !== length) throw new MsmError("BAD_LENGTH", `There are ${length} points but ${count} ${name}.`);
}

async function collect(
  job: Job,
  { group, id, length, defaults: { output } }: Stored,
  others: Stored,
  report: Report,
  scalarsOf?: (shard: number, range: Range) => ScalarInput,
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
        return [id, start, count, output, others.id, scalarsOf?.(shard, range)];
      },
      run,
      (refusals) => pool.firstFault(new Map([...refusals].map(inBases)), (index) => `Scalar ${index}`),
    );
    return deal.gather(parts, size, range);
  });
}
