import { badOption } from "../errors.ts";
import { copyPoints } from "../input/bigint.ts";
import { adopt, discard } from "../source/kinds.ts";
import type { Group, Point } from "../types.ts";
import { split } from "../util/progress.ts";
import { newBases } from "./bases.ts";
import type { GroupContext } from "./context.ts";
import { collectPoints, exportRange } from "./export.ts";
import { expose } from "./internals.ts";
import { PointLoad } from "./load.ts";
import { checkTableCall, loadTable } from "./load-table.ts";
import { type AnyOptions, checkOptions, type Usage, WHOLE } from "./options.ts";
import { add, optionsOfLists, scale } from "./pointwise.ts";
import { Sums } from "./sums.ts";

export function createGroup(group: GroupContext): Group {
  const { runner } = group;
  const begin = (name: string, given: unknown, usage?: Usage): AnyOptions => {
    runner.pool.crew.signal.throwIfAborted();
    return checkOptions(given, name, usage);
  };
  const withPoints = async <T>(
    points: unknown,
    options: AnyOptions,
    use: (load: PointLoad) => Promise<T>,
  ) => {
    const load = new PointLoad(group, options.format === "bigint" ? copyPoints(points) : points, options);
    try {
      return (await use(load)) as never;
    } finally {
      load.input.close();
    }
  };
  // The Edwards form would be work for nothing, and cannot hold every point of the curve.
  const withPlainPoints: typeof withPoints = (points, options, use) =>
    withPoints(points, { ...options, tuning: { accumulator: "xyzz" } }, use);
  const convert = (points: unknown, options: AnyOptions): Promise<never> =>
    withPlainPoints(points, options, (load) => convertPoints(group, load, options));

  const handle: Group = {
    async msm(points, scalars, given) {
      const options = begin("msm", given);
      return withPoints(points, options, (load) => msmOnce(group, load, scalars, options));
    },
    async loadBases(points, given) {
      const options = begin("loadBases", given);
      return withPoints(points, options, (load) =>
        newBases(runner, options, (job) => load.run(job, job.report)),
      );
    },
    async loadTable(table, given) {
      const source = adopt(table);
      const options = begin("loadTable", given);
      checkTableCall(group, source, options);
      const loading = newBases(runner, options, (job) => loadTable(group, source, options, job));
      return loading.finally(() => discard(source)) as never;
    },
    async add(points, others, given) {
      const options = begin("add", given, WHOLE);
      const [ofPoints, ofOthers] = optionsOfLists(points, options);
      return withPlainPoints(points, ofPoints, (first) =>
        withPlainPoints(others, ofOthers, (second) => add(group, first, second, options)),
      );
    },
    async scale(points, scalars, given) {
      const options = begin("scale", given, WHOLE);
      return withPlainPoints(points, options, (load) => scale(group, load, scalars, options));
    },
    convert: async (points, given) => convert(points, begin("convert", given, WHOLE)),
    toEdwards: async (points, given) =>
      convert(points, withEdwards("output", begin("toEdwards", given, WHOLE))),
    async fromEdwards(points, given) {
      const options = begin("fromEdwards", given, WHOLE);
      group.formatOf(options.output, "output");
      return convert(points, withEdwards("format", options));
    },
  };
  return Object.freeze(expose(handle, group));
}

function withEdwards(name: "format" | "output", options: AnyOptions): AnyOptions {
  if ((options[name] ?? "edwards") === "edwards") return { ...options, [name]: "edwards" };
  throw badOption(`The ${name} of this call is "edwards". For "${options[name]}", use convert.`);
}

async function msmOnce(
  group: GroupContext,
  load: PointLoad,
  scalars: unknown,
  options: AnyOptions,
): Promise<Uint8Array | Point> {
  const { runner } = group;
  const request = { group, defaults: load.defaults, length: undefined, scalars, offset: options.offset };
  const sums = new Sums([request], options);
  return sums.run(runner, async (job) => {
    const [reportLoad, reportSum] = split(job.report, [1, 2]);
    const stored = await load.run(job, reportLoad, (length) => sums.checkLength(0, length));
    const [result] = await sums.over([stored], job, reportSum, true);
    return result;
  });
}

function convertPoints(
  group: GroupContext,
  load: PointLoad,
  options: AnyOptions,
): Promise<Uint8Array | Point[]> {
  const { runner } = group;
  const { output } = load.defaults;
  return runner.run(options, async (job) => {
    const [reportLoad, report] = split(job.report, [4, 1]);
    const stored = await load.run(job, reportLoad);
    return collectPoints(group, stored.length, output, { signal: job.signal, report }, (range, size, run) =>
      exportRange(stored, range, output, size, run),
    );
  });
}
