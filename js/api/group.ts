import { exportRange } from "../algebra/bases.ts";
import { badOption } from "../errors.ts";
import { adopt, discard } from "../source/kinds.ts";
import type { Group, Point } from "../types.ts";
import { split } from "../util/progress.ts";
import { newBases } from "./bases.ts";
import type { GroupContext } from "./context.ts";
import { checkTransform } from "./domain.ts";
import { collectPoints } from "./export.ts";
import { expose } from "./internals.ts";
import { type PointLoad, withPlainPoints, withPoints } from "./load.ts";
import { checkTableCall, loadTable } from "./load-table.ts";
import { type AnyOptions, checkOptions, type Usage, WHOLE } from "./options.ts";
import { add, multiples, ntt, optionsOfLists, scale } from "./pointwise.ts";
import { Sums } from "./sums.ts";

export function createGroup(group: GroupContext): Group {
  const { runner } = group;
  const begin = (name: string, sources: unknown[], given: unknown, usage?: Usage): AnyOptions => {
    sources.forEach(adopt);
    runner.pool.crew.signal.throwIfAborted();
    return checkOptions(given, name, usage);
  };
  const convert = (points: unknown, options: AnyOptions): Promise<never> =>
    withPlainPoints(group, points, options, (load) => convertPoints(group, load, options));

  const handle: Group = {
    async msm(points, scalars, given) {
      const options = begin("msm", [points], given);
      return withPoints(group, points, options, (load) => msmOnce(group, load, scalars, options));
    },
    async loadBases(points, given) {
      const options = begin("loadBases", [points], given);
      return withPoints(group, points, options, (load) =>
        newBases(runner, options, (job) => load.run(job, job.report)),
      );
    },
    async loadTable(table, given) {
      const source = adopt(table);
      const options = begin("loadTable", [], given);
      checkTableCall(group, source, options);
      const loading = newBases(runner, options, (job) => loadTable(group, source, options, job));
      return loading.finally(() => discard(source)) as never;
    },
    async add(points, others, given) {
      const options = begin("add", [points, others], given, WHOLE);
      const [ofPoints, ofOthers] = optionsOfLists(points, options);
      return withPlainPoints(group, points, ofPoints, (first) =>
        withPlainPoints(group, others, ofOthers, (second) => add(group, first, second, options)),
      );
    },
    async scale(points, scalars, given) {
      const options = begin("scale", [points], given, WHOLE);
      return withPlainPoints(group, points, options, (load) => scale(group, load, scalars, options));
    },
    async multiples(point, scalars, given) {
      const options = begin("multiples", [point], given, WHOLE);
      const points = options.format === "bigint" ? [point].flat() : point;
      return withPlainPoints(group, points, options, (load) => multiples(group, load, scalars, options));
    },
    async ntt(points, given) {
      adopt(points);
      runner.pool.crew.signal.throwIfAborted();
      const { options, domainOf } = checkTransform(runner.pool, given, WHOLE);
      return withPlainPoints(group, points, options, (load) => ntt(group, load, domainOf, options));
    },
    convert: async (points, given) => convert(points, begin("convert", [points], given, WHOLE)),
    toEdwards: async (points, given) =>
      convert(points, withEdwards("output", begin("toEdwards", [points], given, WHOLE))),
    async fromEdwards(points, given) {
      const options = begin("fromEdwards", [points], given, WHOLE);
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
      exportRange(runner.pool, stored.id, range, output, size, run),
    );
  });
}
