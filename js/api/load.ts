import { appendAll, createBases, expectBases, NO_TABLE } from "../algebra/bases.ts";
import { badOption, hasCode, type MsmError, withHint } from "../errors.ts";
import { copyPoints } from "../input/bigint.ts";
import { ByteInput, objectInput, type Pieces, type PointInput, swapComponents } from "../input/points.ts";
import type { Job } from "../jobs/job.ts";
import { Reader } from "../source/reader.ts";
import type { Format, ProgressDetail } from "../types.ts";
import { ignore, waitAtMost } from "../util/abort.ts";
import { between, type Report, split } from "../util/progress.ts";
import { type Defaults, type GroupContext, type Stored, withOptions } from "./context.ts";
import { type AnyOptions, quoteAll } from "./options.ts";
import { readingFor, restartable } from "./reading.ts";

/** How long a stream that has run out of memory is read on, to learn how much it needs. */
const COUNTING_MS = 500;

/** Lets go of the points' sources once `use` has ended. */
export async function withPoints(
  group: GroupContext,
  points: unknown,
  options: AnyOptions,
  use: (load: PointLoad) => Promise<unknown>,
): Promise<never> {
  const load = new PointLoad(group, options.format === "bigint" ? copyPoints(points) : points, options);
  try {
    return (await use(load)) as never;
  } finally {
    load.input.close();
  }
}

/** For all but MSMs, the Edwards form would be work for nothing, and it cannot hold every point of the curve. */
export const withPlainPoints: typeof withPoints = (group, points, options, use) =>
  withPoints(group, points, { ...options, tuning: { accumulator: "xyzz" } }, use);

/** The caller's points, with all that can be checked before reading them checked. */
export class PointLoad {
  readonly input: PointInput;
  readonly defaults: Defaults;
  #group: GroupContext;
  #options: AnyOptions;
  #format: Format;
  #size: number;

  constructor(group: GroupContext, points: unknown, options: AnyOptions) {
    const description = group.formatOf(options.format, "format");
    const format = options.format as Format;
    if (format === "bigint" && (options.integrity || options.countPrefix)) {
      throw badOption('integrity and countPrefix are about bytes. Leave them out with format "bigint".');
    }
    this.#group = group;
    this.#options = options;
    this.#format = format;
    this.#size = description.size;
    this.defaults = withOptions(
      group,
      { output: format, scalarFormat: description.scalarFormat ?? undefined },
      options,
    );
    this.input =
      format === "bigint"
        ? objectInput(points, group.description)
        : new ByteInput(points, format, description, options);
  }

  /** `checkLength` gets the number of points as soon as that is certain. */
  async run(job: Job, report: Report, checkLength: (length: number) => void = ignore): Promise<Stored> {
    const reading = readingFor(job, this.#options);
    let arrived: ProgressDetail | undefined;
    reading.onProgress = (_, detail) => {
      arrived = detail;
      job.describe(detail);
    };
    try {
      const fill = restartable(job, (pieces: Pieces, own) =>
        this.#fill(pieces, own, job, report, checkLength),
      );
      const stored = await this.input.read(reading, fill);
      if (arrived) job.describe({ ...arrived, phase: "compute" });
      return stored;
    } catch (error) {
      throw await this.#explain(error, job);
    }
  }

  /** Adds what the bytes may really be. */
  async #explain(error: unknown, job: Job): Promise<unknown> {
    if (!hasCode(error, "BAD_FILE", "BAD_LENGTH", "BAD_ENCODING", "NOT_ON_CURVE", "NOT_IN_SUBGROUP")) {
      return error;
    }
    const explained = this.input.explain(error);
    const { head } = this.input;
    if (!head || explained.code === "BAD_FILE") return explained;
    const hint = (await this.#otherFormats(head, job)) ?? (await this.#otherOrder(error, job));
    return hint ? withHint(explained, hint) : explained;
  }

  async #otherFormats(head: Uint8Array, { signal }: Job): Promise<string | undefined> {
    const { runner, index } = this.#group;
    const readings = await runner.pool.ask("suggestFormats", [index, head.slice(), this.#format], {
      signal,
    });
    if (readings.length === 0) return undefined;
    // The formats that read the same points are one entry.
    const formats = quoteAll(readings.flatMap((reading) => reading.split(" ")));
    return readings.length === 1
      ? `The first points are valid as ${formats}: check the format option.`
      : `The first points fit ${formats}, which read them as different points: only the library that wrote them tells which is right.`;
  }

  async #otherOrder({ index }: MsmError, job: Job): Promise<string | undefined> {
    const { description } = this.#group;
    const { pool } = this.#group.runner;
    const isPlainG2 = description.degree === 2 && this.#size >= 4 * description.fieldBytes;
    const record = isPlainG2 && index !== undefined && this.input.record(index);
    if (!record) return undefined;
    try {
      const id = await createBases(job, this.#group.index, NO_TABLE, 1);
      await pool.ask("startAppend", [id, swapComponents(record), this.#format, "curve"], {
        signal: job.signal,
      });
      return "It is on the curve with c0 and c1 swapped: its writer has them in the other order.";
    } catch {
      return undefined;
    }
  }

  async #fill(
    pieces: Pieces,
    own: (id: number) => number,
    job: Job,
    report: Report,
    checkLength: (length: number) => void,
  ): Promise<Stored> {
    const { input } = this;
    const group = this.#group;
    const { pool } = group.runner;
    const { signal } = job;
    const { validate = "subgroup", tuning } = this.#options;
    const size = this.#size;
    const [reportRead, reportDecode, reportFinish] = split(report, [1, 3, validate === "subgroup" ? 4 : 1]);

    const first = await job.awaitInput(pieces.next());
    // Opening the first source has told its size.
    const { expected } = input;
    if (input.length !== undefined) checkLength(input.length);
    const id = own(await createBases(job, group.index, NO_TABLE, expected));

    const held = [first];
    const reader = new Reader({ next: async () => (held.pop() ?? (await pieces.next())).value }, (position) =>
      between(reportRead, 0, position / size, expected)(1),
    );
    const chunkBytes = size * Math.min(pool.chunkLength(size), input.length || Number.POSITIVE_INFINITY);
    let reading: Promise<Uint8Array> | undefined;
    const nextChunk = (): Promise<Uint8Array> => {
      reading = job.awaitInput(reader.read(chunkBytes));
      return reading;
    };
    const skipToEnd = async (): Promise<void> => {
      for (let chunk = await reading; chunk?.length; ) chunk = await nextChunk();
    };
    const length = await appendAll(
      job,
      { id, format: this.#format, size, validate },
      nextChunk,
      (start, end) => ({
        signal,
        report: between(reportDecode, start, end, expected),
      }),
    ).catch(async (error) => {
      if (!hasCode(error, "OUT_OF_MEMORY")) throw error;
      await waitAtMost(COUNTING_MS, skipToEnd().catch(ignore));
      await expectBases(
        job,
        group.index,
        NO_TABLE,
        Math.max(0, Math.ceil(reader.position / size) - expected),
      );
      throw error;
    });
    await pool.all("startFinish", () => [id, validate, tuning?.accumulator], {
      signal,
      report: reportFinish,
    });
    checkLength(length);
    const origin = { format: this.#format, validate, ...input.origin };
    return { group, id, length, shape: NO_TABLE, defaults: this.defaults, origin };
  }
}
