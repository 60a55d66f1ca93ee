import { badOption, hasCode, MsmError } from "../errors.ts";
import type { Job } from "../jobs/job.ts";
import { outOfMemory } from "../pool/errors.ts";
import { type CacheWriter, openCacheEntry } from "../source/cache.ts";
import { hashesFor, mismatch } from "../source/integrity.ts";
import { checkSource } from "../source/kinds.ts";
import { openSource } from "../source/open.ts";
import { Reader } from "../source/reader.ts";
import {
  badTable,
  damagedTable,
  decodeHeader,
  fileBytes,
  recordBytes,
  TABLE_HEADER_BYTES,
  TABLE_TRAILER_BYTES,
  type TableHeader,
  wrongSize,
} from "../table/header.ts";
import { ignore } from "../util/abort.ts";
import { split } from "../util/progress.ts";
import { type GroupContext, type Stored, withOptions } from "./context.ts";
import { Digest } from "./digest.ts";
import { appendAll, createBases } from "./fill.ts";
import type { AnyOptions } from "./options.ts";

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
  if (options.validate && options.validate !== "none") {
    throw badOption("The points of a table are not checked again. Leave validate out, and pass integrity.");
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
  const entry = options.cache ? await job.awaitInput(openCacheEntry(String(options.integrity))) : undefined;
  if (entry?.stored) {
    try {
      return await loadFile(group, entry.stored, options, job);
    } catch (error) {
      if (!hasCode(error, "BAD_TABLE", "LOAD_FAILED")) throw error;
      await job.awaitInput(entry.drop());
    }
  }
  const copy = entry?.write();
  try {
    return await loadFile(group, source, options, job, copy);
  } finally {
    copy?.abandon();
  }
}

async function loadFile(
  group: GroupContext,
  source: unknown,
  options: AnyOptions,
  job: Job,
  copy?: CacheWriter,
): Promise<Stored> {
  const { pool } = group.runner;
  const { signal } = job;
  const { tuning } = options;
  const hashes = hashesFor(1, options.integrity);
  const [integrity] = hashes;
  const [reportRead, reportFinish] = split(job.report, [9, 1]);
  const opened = await job.awaitInput(openSource(source, signal));
  const digest = new Digest(pool, integrity !== undefined, signal);
  let total = Number.POSITIVE_INFINITY;
  const reader = new Reader(opened, (position) => reportRead(position / total));
  const read = async (count: number): Promise<Uint8Array> => {
    const bytes = await job.awaitInput(reader.read(count));
    // A short read is the end of the file, or else a failure, which the next read throws.
    if (bytes.length < count) await reader.next();
    if (copy) await job.awaitInput(copy.add(bytes));
    return bytes;
  };

  let id: number | undefined;
  const fill = async (): Promise<Stored> => {
    const head = await read(TABLE_HEADER_BYTES);
    const header = decodeHeader(head, opened.size);
    checkFit(header, group, options);
    const { method, rows, stride, length } = header;
    const shape = { method, rows, stride };
    total = fileBytes(header);
    id = await createBases(group, job, shape, length);

    const size = recordBytes(header);
    const chunkBytes = size * pool.chunkLength(size);
    let hashing = digest.add(head);
    hashing.catch(ignore);
    const readExactly = async (count: number): Promise<Uint8Array> => {
      const bytes = await read(count);
      if (bytes.length < count) throw wrongSize(total, reader.position);
      return bytes;
    };
    const nextChunk = async (): Promise<Uint8Array> => {
      const count = Math.min(chunkBytes, total - TABLE_TRAILER_BYTES - reader.position);
      if (count === 0) return new Uint8Array();
      const records = await readExactly(count);
      hashing = digest.add(records);
      hashing.catch(ignore);
      return records;
    };
    const filling = { id, format: "table", size, validate: "none", subject: damagedBase } as const;
    await appendAll(job, filling, nextChunk, () => ({ signal }));

    const { checksum } = await hashing;
    const trailer = await readExactly(TABLE_TRAILER_BYTES);
    if ((await read(1)).length > 0) throw wrongSize(total, reader.position);
    if (trailer.some((byte, i) => byte !== checksum[i])) throw damagedTable("its checksum does not match");
    const problem = integrity && mismatch(integrity, (await digest.add(trailer)).sha256);
    if (problem) throw badTable(problem);
    await pool.all(
      "startFinish",
      () => [filling.id, "none", tuning?.accumulator],
      { signal, report: reportFinish },
      (refusals) => pool.firstFault(refusals, damagedBase),
    );
    if (copy) await job.awaitInput(copy.commit());
    const defaults = withOptions(group, { output: header.format }, options);
    const { format = header.format } = options;
    const origin = { format, validate: "none", integrity: hashes, countPrefix: [true, false] } as const;
    return { group, id, length, shape, defaults, origin };
  };

  try {
    return await fill();
  } catch (error) {
    // A damaged cache entry is followed by a download, which needs the room.
    if (id !== undefined) job.free(id);
    if (!hasCode(error, "BAD_ENCODING", "NOT_ON_CURVE", "NOT_IN_SUBGROUP")) throw error;
    throw new MsmError("BAD_TABLE", `${error.message} Fetch or build it again.`, { cause: error });
  } finally {
    digest.free();
    opened.close();
  }
}

function damagedBase(index: number): string {
  return `The table file is damaged: base ${index}`;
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
