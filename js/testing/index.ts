/** Unstable. Seeded MSM instances with known answers, and probes of a running engine. */

import type { GroupContext } from "../api/context.ts";
import { collectPoints } from "../api/export.ts";
import { internalsOf } from "../api/internals.ts";
import { MsmError } from "../errors.ts";
import { SCALAR_BYTES } from "../input/scalars.ts";
import type { Runner } from "../jobs/runner.ts";
import type { TaskRecord } from "../jobs/schedule.ts";
import type { Range } from "../pool/deal.ts";
import type { RunOptions } from "../pool/remote.ts";
import type {
  CallOptions,
  Curve,
  Encoded,
  EncodedList,
  Engine,
  Format,
  Group,
  GroupName,
  Point,
} from "../types.ts";
import { concat } from "../util/bytes.ts";
import { inPieces } from "../util/pace.ts";
import type { FormatDescription, Run } from "../wasm/reports.ts";
import { DISTRIBUTIONS, type Distribution, makeScalars } from "./scalars.ts";

export { DISTRIBUTIONS, type Distribution, type Run, type TaskRecord };

const MAX_COUNT = 2 ** 26;

export interface Seeded {
  n: number;
  /** Default: 0. */
  seed?: number | undefined;
}

export interface Instance<P extends Point, F extends Format> {
  points: EncodedList<P, F>;
  scalars: Uint8Array<ArrayBuffer>;
  scalarFormat: "le";
  expected: Encoded<P, F>;
}

export interface GroupFacts {
  curve: Curve;
  group: GroupName;
  order: bigint;
  formats: Partial<Record<Format, FormatDescription>>;
}

export function describeGroup(handle: Group): GroupFacts {
  const { runner, name, description } = behind<GroupContext>(handle);
  const formats = structuredClone(description.formats);
  return { curve: runner.pool.info.curve, group: name, order: runner.pool.order, formats };
}

/** Points with known discrete logarithms. Point i depends only on the seed and on i. */
export async function generatePoints<P extends Point, F extends Format>(
  handle: Group<P>,
  options: Seeded & CallOptions & { format: F },
): Promise<EncodedList<P, F>> {
  const group = behind<GroupContext>(handle);
  const { n, seed } = checkSeeded(options);
  const { format } = options;
  group.formatOf(format, "format");
  const { pool } = group.runner;
  const produce = async ({ start, count }: Range, _size: number, run: RunOptions): Promise<Uint8Array> => {
    const edge = (shard: number): number => start + Math.floor((count * shard) / pool.shards.length);
    const share = (shard: number): [number, number] => [edge(shard), edge(shard + 1) - edge(shard)];
    return concat(
      await pool.all("startGeneratePoints", (shard) => [group.index, seed, ...share(shard), format], run),
    );
  };
  return group.runner.run(options, (job) => collectPoints(group, n, format, job, produce)) as never;
}

/** Little-endian, and below the group's order. */
export async function generateScalars(
  handle: Group,
  options: Seeded & { distribution?: Distribution | undefined },
): Promise<Uint8Array<ArrayBuffer>> {
  const { n, seed } = checkSeeded(options);
  const { distribution = "uniform" } = options;
  demand(DISTRIBUTIONS.includes(distribution), `distribution must be one of ${DISTRIBUTIONS.join(", ")}.`);
  return makeScalars(describeGroup(handle).order, n, seed, distribution);
}

/** The sum of little-endian `scalars` with the seed's points from `offset` on, without an MSM. */
export async function expectedSum<P extends Point, F extends Format>(
  handle: Group<P>,
  options: {
    seed?: number | undefined;
    scalars: Uint8Array;
    offset?: number | undefined;
    output: F;
  } & CallOptions,
): Promise<Encoded<P, F>> {
  const group = behind<GroupContext>(handle);
  const { offset = 0, output } = options;
  const { n, seed } = checkSeeded({ n: options.scalars.length / SCALAR_BYTES, seed: options.seed });
  demand(
    Number.isInteger(offset) && offset >= 0 && offset <= MAX_COUNT,
    `offset must be from 0 to ${MAX_COUNT}.`,
  );
  group.formatOf(output, "output");
  const { pool } = group.runner;
  const scalars = new Uint8Array(options.scalars);
  return group.runner.run(options, async (job) => {
    const { signal } = job;
    job.secret(scalars);
    const parts: Uint8Array[] = [];
    const addPart = async (start: number, end: number): Promise<void> => {
      const piece = new Uint8Array(scalars.subarray(start * SCALAR_BYTES, end * SCALAR_BYTES));
      parts.push(
        await pool.ask(
          "startExpectedSum",
          [group.index, seed, { bytes: piece, format: "le", reduce: false }, offset + start, "bigint"],
          { signal },
        ),
      );
    };
    await inPieces(n, pool.chunkLength(SCALAR_BYTES), addPart, signal);
    const record = await pool.ask("sumPoints", [group.index, concat(parts), output], { signal });
    return group.present(record, output) as never;
  });
}

export async function generateInstance<P extends Point, F extends Format>(
  group: Group<P>,
  given: Seeded & CallOptions & { format: F; distribution?: Distribution | undefined },
): Promise<Instance<P, F>> {
  const options = { ...given };
  const { seed, signal, format } = options;
  const scalars = await generateScalars(group, options);
  const points = await generatePoints(group, options);
  const expected = await expectedSum(group, { seed, scalars, output: format, signal });
  return { points, scalars, scalarFormat: "le", expected };
}

/** The last long command of each shard that took a task of the last call, or of all if it had no tasks. */
export async function lastRun(engine: Engine): Promise<Run[]> {
  const tasks = lastTasks(engine);
  const texts = await behind<Runner>(engine).pool.all("lastRun", () => []);
  const tookPart = (shard: number): boolean =>
    tasks.length === 0 || tasks.some((task) => task.shard === shard);
  return texts.filter((_, shard) => tookPart(shard)).map((text) => JSON.parse(text));
}

/** The tasks of the last call, in the order in which they ended. */
export function lastTasks(engine: Engine): TaskRecord[] {
  return [...behind<Runner>(engine).queue.log];
}

/** The bytes of copies on each shard. */
export function copiedBytes(engine: Engine): number[] {
  return behind<Runner>(engine).cache.bytes;
}

/** Makes the engine believe in these speeds of its shards, until it has measured others. */
export function assumeSpeeds(engine: Engine, speeds: readonly number[]): void {
  Object.assign(behind<Runner>(engine).queue.speeds, speeds);
}

/** Makes that worker trap in the next call. In `"shared"` mode, 0 is the coordinator. */
export async function injectTrap(engine: Engine, worker: number): Promise<void> {
  const { shards, info } = behind<Runner>(engine).pool;
  demand(Number.isInteger(worker) && worker >= 0 && worker < info.threads, `There is no worker ${worker}.`);
  await (shards.length > 1 ? shards[worker].run("injectTrap", [0]) : shards[0].run("injectTrap", [worker]));
}

/** Takes that much of each shard's memory for good, so that later data lies at high addresses. */
export async function occupyMemory(engine: Engine, bytes: number): Promise<void> {
  await behind<Runner>(engine).pool.all("occupyMemory", () => [bytes]);
}

/** Leaves secrets in that part of the wasm memory from now on, to show that a search for them can succeed. */
export async function stopWiping(engine: Engine, region: "heap" | "stacks"): Promise<void> {
  await behind<Runner>(engine).pool.all("stopWiping", () => [region]);
}

function behind<T>(handle: unknown): T {
  const internals = internalsOf<T>(handle);
  demand(internals !== undefined, "The first argument must be an engine, or its g1 or g2.");
  return internals as T;
}

function checkSeeded({ n, seed = 0 }: Seeded): { n: number; seed: number } {
  demand(Number.isInteger(n) && n >= 0 && n <= MAX_COUNT, `n must be an integer from 0 to ${MAX_COUNT}.`);
  demand(
    Number.isInteger(seed) && seed >= 0 && seed < 2 ** 32,
    "seed must be an integer from 0 to 2^32 - 1.",
  );
  return { n, seed };
}

function demand(condition: boolean, message: string): void {
  if (!condition) throw new MsmError("BAD_OPTION", message);
}
