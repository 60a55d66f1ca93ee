import { appendAll, createBases } from "../algebra/bases.ts";
import { badOption, hasCode, MsmError } from "../errors.ts";
import type { Job } from "../jobs/job.ts";
import { outOfMemory } from "../pool/errors.ts";
import { hashesFor } from "../source/integrity.ts";
import { checkSource } from "../source/kinds.ts";
import { readTrusted, type TrustedFile } from "../source/trusted.ts";
import { badTable, damagedTable, fileBytes, recordBytes, type TableHeader } from "../table/header.ts";
import { TableReader } from "../table/reader.ts";
import { split } from "../util/progress.ts";
import { type GroupContext, type Stored, withOptions } from "./context.ts";
import { Digest } from "./digest.ts";
import type { AnyOptions } from "./options.ts";
import { readingFor, restartable } from "./reading.ts";

/** All that can be refused before the file is read. */
export function checkTableCall(group: GroupContext, source: unknown, options: AnyOptions): void {
  checkSource(source, "The table");
  hashesFor(1, options.integrity);
  for (const name of ["format", "output"] as const) {
    if (options[name] !== undefined) group.formatOf(options[name], name);
  }
  if (options.cache && !options.integrity) {
    throw badOption("cache needs integrity, which is the key that the table is stored under.");
  }
}

export function checkMaxBytes(header: TableHeader, { maxBytes }: AnyOptions): void {
  const bytes = fileBytes(header);
  if (maxBytes !== undefined && bytes > maxBytes) throw outOfMemory(bytes, maxBytes, "Raise maxBytes.");
}

export async function loadTable(
  group: GroupContext,
  source: unknown,
  options: AnyOptions,
  job: Job,
): Promise<Stored> {
  const { integrity, validate = integrity ? "none" : "subgroup" } = options;
  const settings = { ...readingFor(job, options), name: "The table file" };
  try {
    const load = restartable(job, (file: TrustedFile, own) =>
      loadFile(group, file, { ...options, validate }, job, own),
    );
    return await readTrusted(source, settings, load);
  } catch (error) {
    throw hasCode(error, "BAD_FILE") ? new MsmError("BAD_TABLE", error.message, error) : error;
  }
}

async function loadFile(
  group: GroupContext,
  file: TrustedFile,
  options: AnyOptions,
  job: Job,
  own: (id: number) => number,
): Promise<Stored> {
  const { pool } = group.runner;
  const { signal } = job;
  const { tuning, validate = "none" } = options;
  const [reportRead, reportFinish] = split(job.report, [9, validate === "subgroup" ? 9 : 1]);
  const digest = new Digest(pool, false, signal);
  const table = new TableReader({ ...file, next: () => job.awaitInput(file.next()) }, digest, reportRead);
  try {
    const header = await table.readHeader();
    file.expect(fileBytes(header));
    checkFit(header, group, options);
    const { method, rows, stride, length } = header;
    const shape = { method, rows, stride };
    const id = own(await createBases(job, group.index, shape, length));
    const size = recordBytes(header);
    const filling = { id, format: "table", size, validate, subject } as const;
    const nextChunk = (): Promise<Uint8Array> => table.readRecords(size * pool.chunkLength(size));
    await appendAll(job, filling, nextChunk, () => ({ signal }));
    await table.readToEnd();
    await pool.all(
      "startFinish",
      () => [id, validate, tuning?.accumulator],
      { signal, report: reportFinish },
      (refusals) => pool.firstFault(refusals, subject),
    );
    const defaults = withOptions(group, { output: header.format }, options);
    const { format = header.format } = options;
    const origin = {
      format,
      validate,
      integrity: hashesFor(1, options.integrity),
      countPrefix: [true, false],
    };
    return { group, id, length, shape, defaults, origin };
  } catch (error) {
    if (!hasCode(error, "BAD_ENCODING", "NOT_ON_CURVE", "NOT_IN_SUBGROUP")) throw error;
    if (error.code === "BAD_ENCODING" || validate === "none") {
      throw new MsmError("BAD_TABLE", `${error.message} Fetch or build it again.`, { cause: error });
    }
    // A point is blamed only in a file that is as it was written.
    await table.readToEnd();
    throw error;
  } finally {
    digest.free();
  }
}

function subject(index: number): string {
  return `In the table file, base ${index}`;
}

function checkFit(header: TableHeader, group: GroupContext, options: AnyOptions): void {
  const title = `${header.curve} ${header.group}`;
  if (title !== group.title)
    throw badTable(`is for ${title}, not for ${group.title}. Load it with that group`);
  if (header.pointBytes !== group.description.tablePointBytes || !group.hasFormat(header.format)) {
    throw damagedTable(`its header names a point size or a format that ${title} lacks`);
  }
  const { format = header.format, output } = options;
  if (format !== header.format && output === undefined) {
    throw badOption(`This table's format is "${header.format}". For results in "${format}", pass output.`);
  }
  checkMaxBytes(header, options);
}
