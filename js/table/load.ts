import type { Call } from "../api/calls.ts";
import type { GroupContext, Stored } from "../api/context.ts";
import { appendAll, createBases } from "../api/load.ts";
import type { AnyOptions } from "../api/options.ts";
import { hasCode, messageOf } from "../errors.ts";
import { Reader } from "../input/reader.ts";
import { openSource } from "../input/source.ts";
import { ignore } from "../util/abort.ts";
import { split } from "../util/progress.ts";
import { type CacheWriter, openCacheEntry } from "./cache.ts";
import { Digest } from "./digest.ts";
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
} from "./header.ts";

export async function loadTable(
  group: GroupContext,
  source: unknown,
  options: AnyOptions,
  call: Call,
): Promise<Stored> {
  const entry = options.cache
    ? await call.awaitInput(openCacheEntry(options.integrity as string))
    : undefined;
  if (entry?.stored) {
    try {
      return await loadFile(group, entry.stored, options, call);
    } catch (error) {
      if (!hasCode(error, "BAD_TABLE", "LOAD_FAILED")) throw error;
      await call.awaitInput(entry.drop());
    }
  }
  const copy = entry?.write();
  try {
    return await loadFile(group, source, options, call, copy);
  } finally {
    copy?.abandon();
  }
}

async function loadFile(
  group: GroupContext,
  source: unknown,
  options: AnyOptions,
  call: Call,
  copy?: CacheWriter,
): Promise<Stored> {
  const { pool } = group.session;
  const { signal } = call;
  const { integrity, scalarFormat, reduce = false, tuning } = options;
  const [reportRead, reportFinish] = split(call.report, [9, 1]);
  const opened = await call.awaitInput(openSource(source, signal));
  const digest = new Digest(pool, integrity !== undefined, signal);
  let total = Number.POSITIVE_INFINITY;
  const reader = new Reader(opened, (position) => reportRead(position / total));
  const read = async (count: number): Promise<Uint8Array> => {
    const bytes = await call.awaitInput(reader.read(count));
    // A short read is the end of the file, or else a failure, which the next read throws.
    if (bytes.length < count) await reader.next();
    if (copy) await call.awaitInput(copy.add(bytes));
    return bytes;
  };

  const fill = async (id: number): Promise<Stored> => {
    const head = await read(TABLE_HEADER_BYTES);
    const header = decodeHeader(head, opened.size);
    checkFit(header, group);
    const { method, rows, stride, length } = header;
    const shape = { method, rows, stride };
    total = fileBytes(header);
    await createBases(group, id, shape, length, signal);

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
    await appendAll(pool, { id, format: "table", size, validate: "none" }, nextChunk, () => ({ signal }));

    const { checksum } = await hashing;
    const trailer = await readExactly(TABLE_TRAILER_BYTES);
    if ((await read(1)).length > 0) throw wrongSize(total, reader.position);
    if (trailer.some((byte, i) => byte !== checksum[i])) throw damagedTable("its checksum does not match");
    if (integrity) checkIntegrity(integrity, (await digest.add(trailer)).sha256 as Uint8Array);
    await pool.all("startFinish", () => [id, "none", tuning?.accumulator], { signal, report: reportFinish });
    if (copy) await call.awaitInput(copy.commit());
    const { output = header.format } = options;
    return { group, id, length, shape, defaults: { output, scalarFormat, reduce, tuning } };
  };

  try {
    return await pool.withNewBases(fill);
  } catch (error) {
    if (!hasCode(error, "BAD_ENCODING", "NOT_ON_CURVE", "NOT_IN_SUBGROUP")) throw error;
    throw damagedTable(messageOf(error).replace(/^Point/, "base"), error);
  } finally {
    digest.free();
    opened.close();
  }
}

function checkFit(header: TableHeader, group: GroupContext): void {
  const title = `${header.curve} ${header.group}`;
  if (title !== group.title)
    throw badTable(`is for ${title}, not for ${group.title}. Load it with that group`);
  if (header.pointBytes !== group.description.tablePointBytes || !group.hasFormat(header.format)) {
    throw damagedTable(`its header names a point size or a format that ${title} lacks`);
  }
}

function checkIntegrity(expected: string, sha256: Uint8Array): void {
  const actual = `sha256-${btoa(String.fromCharCode(...sha256))}`;
  if (actual === expected) return;
  throw badTable(
    `has ${actual}, but integrity is ${expected}. It is another table than the one that was pinned`,
  );
}
