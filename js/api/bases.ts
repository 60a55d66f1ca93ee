import { expectBases } from "../algebra/bases.ts";
import { badOption, hasCode } from "../errors.ts";
import type { Job } from "../jobs/job.ts";
import type { Runner } from "../jobs/runner.ts";
import { outOfMemory } from "../pool/errors.ts";
import type { Bases, Plan, Point } from "../types.ts";
import { ignore } from "../util/abort.ts";
import { sum } from "../util/bytes.ts";
import { type Stored, withOptions } from "./context.ts";
import { exportTable } from "./export-table.ts";
import { type AnyOptions, checkOptions, WHOLE } from "./options.ts";
import { checkAgreement } from "./origin.ts";
import { asyncDispose, Owner } from "./owner.ts";
import { Sums, tuningFor } from "./sums.ts";

const owners = new WeakMap<object, Owner<Stored>>();

/** Runs a call that makes bases. */
export async function newBases(
  runner: Runner,
  options: AnyOptions,
  make: (job: Job) => Promise<Stored>,
): Promise<Bases> {
  const makeAndKeep = async (job: Job): Promise<Stored> => {
    const stored = await make(job);
    job.keep(stored.id);
    return stored;
  };
  return createHandle(await runner.run(options, makeAndKeep));
}

function createHandle(stored: Stored): Bases {
  const { runner } = stored.group;
  const owner = new Owner(runner, stored, "These bases have been disposed of. Load them again.");
  const use = async <T>(
    name: string,
    given: unknown,
    start: (options: AnyOptions) => Promise<T>,
  ): Promise<T> => {
    owner.check();
    const options = checkOptions(given, name);
    checkAgreement(stored.origin, options);
    return owner.holdFor(start(options));
  };
  const bases: Bases = {
    length: stored.length,
    msm: (scalars, given) =>
      use("bases.msm", given, async (options) => {
        const [result] = await msmAll(runner, [{ bases, scalars, offset: options.offset }], options);
        return result as never;
      }),
    plan: (given) =>
      use("plan", given, (options) => runner.run(options, (job) => plan(stored, options, job))),
    precompute: (given) =>
      use("precompute", given, (options) => {
        const { maxBytes } = options;
        if (maxBytes === undefined)
          throw badOption("precompute needs maxBytes, the most that the table may take.");
        return newBases(runner, options, (job) => precompute(stored, maxBytes, options, job));
      }) as never,
    exportTable(given) {
      // The options are taken now, and a fault in them is the stream's.
      const options = use("exportTable", given, async (taken) => checkOptions(taken, "exportTable", WHOLE));
      options.catch(ignore);
      return exportTable(stored, owner.streams, async (read) => use("exportTable", await options, read));
    },
    dispose: owner.dispose,
    [asyncDispose]: owner.dispose,
  };
  owners.set(bases, owner);
  return Object.freeze(bases);
}

export async function msmAll(
  runner: Runner,
  items: unknown,
  options: AnyOptions,
): Promise<(Uint8Array | Point)[]> {
  runner.pool.crew.signal.throwIfAborted();
  if (!Array.isArray(items)) throw badOption("msmAll takes an array of { bases, scalars, offset }.");
  const checked = Array.from(items, (item, position) => checkItem(runner, item, position));
  const requests = checked.map(({ owner: { held: stored }, scalars, offset = stored.defaults.offset }) => {
    checkAgreement(stored.origin, options);
    return { ...stored, scalars, offset };
  });
  const sums = new Sums(requests, options);
  const running = sums.run(runner, (job) => sums.over(requests, job, job.report));
  for (const owner of new Set(checked.map(({ owner }) => owner))) owner.holdFor(running);
  return running;
}

function checkItem(
  runner: Runner,
  item: Record<string, unknown> | undefined,
  position: number,
): { owner: Owner<Stored>; scalars: unknown; offset: number | undefined } {
  const { bases, scalars, offset, ...others } = item ?? {};
  const owner = owners.get(bases as object);
  if (owner?.runner !== runner) {
    throw badOption(
      `The bases of job ${position} must come from this engine's loadBases, loadTable or precompute.`,
    );
  }
  const [stray] = Object.keys(others);
  if (stray) throw badOption(`Job ${position} has "${stray}". A job takes bases, scalars and offset alone.`);
  owner.check();
  return { owner, scalars, offset: checkOptions({ offset }, "bases.msm").offset };
}

async function plan({ group, id, defaults }: Stored, options: AnyOptions, { signal }: Job): Promise<Plan> {
  const texts = await group.runner.pool.all("plan", () => [id, tuningFor(defaults, options)], { signal });
  const plans: Plan[] = texts.map((text) => JSON.parse(text));
  const total = (field: "additions" | "bytes" | "tasks"): number => sum(plans.map((part) => part[field]));
  return { ...plans[0], additions: total("additions"), bytes: total("bytes"), tasks: total("tasks") };
}

async function precompute(source: Stored, maxBytes: number, options: AnyOptions, job: Job): Promise<Stored> {
  const { group, length } = source;
  const { pool } = group.runner;
  const shards = options.shards ?? pool.shards.length;
  const threads = options.shards === undefined ? pool.info.threads / shards : 1;
  // A window or a split that suited the plain bases may not exist on the table.
  const tuning = { accumulator: source.defaults.tuning?.accumulator };
  const defaults = { ...withOptions(group, source.defaults, options), tuning };
  const shape = await pool
    .ask(
      "chooseTable",
      [group.index, length, Math.floor(maxBytes), shards, threads, { ...tuning, ...options.tuning }],
      {
        signal: job.signal,
      },
    )
    .catch((error) => {
      if (!hasCode(error, "OUT_OF_MEMORY")) throw error;
      throw outOfMemory(error.needed as number, maxBytes, "Raise maxBytes.");
    });
  const id = job.newObject();
  await expectBases(job, group.index, shape, length);
  await pool.all("startPrecompute", () => [source.id, id, shape], job);
  return { ...source, id, shape, defaults };
}
