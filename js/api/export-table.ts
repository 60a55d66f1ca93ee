import { exportRange } from "../algebra/bases.ts";
import { Job } from "../jobs/job.ts";
import { requireGlobals } from "../platform/globals.ts";
import { encodeHeader, recordBytes } from "../table/header.ts";
import { ignore } from "../util/abort.ts";
import type { Bytes } from "../util/bytes.ts";
import { between } from "../util/progress.ts";
import { type Stored, withOptions } from "./context.ts";
import { Digest } from "./digest.ts";
import { checkMaxBytes } from "./load-table.ts";
import type { AnyOptions } from "./options.ts";

type Chunk = IteratorResult<Bytes, undefined>;

/**
 * Makes each chunk when it is asked for, outside the queue of calls: a reader may be slow, or may be a
 * `loadTable` that holds the turn. `whileAlive` runs a read unless the bases have been disposed of, and
 * `unfinished` holds what stops the stream for as long as that has something to free.
 */
export function exportTable(
  stored: Stored,
  unfinished: Set<() => unknown>,
  whileAlive: (read: (options: AnyOptions) => Promise<Chunk>) => Promise<Chunk>,
): ReadableStream<Bytes> {
  requireGlobals(["ReadableStream"]);
  let chunks: AsyncGenerator<Bytes, undefined> | undefined;
  const stop = async (): Promise<void> => {
    unfinished.delete(stop);
    await chunks?.return(undefined).catch(ignore);
  };
  const read = (options: AnyOptions): Promise<Chunk> => {
    unfinished.add(stop);
    chunks ??= writeFile(stored, options);
    return chunks.next();
  };
  return new ReadableStream(
    {
      async pull(controller) {
        try {
          const { done, value } = await whileAlive(read);
          if (!done) return controller.enqueue(value);
          await stop();
          controller.close();
        } catch (error) {
          await stop();
          throw error;
        }
      },
      cancel: stop,
    },
    { highWaterMark: 0 },
  );
}

async function* writeFile(stored: Stored, options: AnyOptions): AsyncGenerator<Bytes, undefined> {
  const { group, length, shape, defaults } = stored;
  const { pool } = group.runner;
  const header = {
    ...shape,
    curve: pool.info.curve,
    group: group.name,
    format: withOptions(group, defaults, options).output,
    length,
    pointBytes: group.description.tablePointBytes,
  };
  const size = recordBytes(header);
  checkMaxBytes(header, options);
  const job = new Job(group.runner, options);
  const digest = new Digest(pool, false, job.signal);
  try {
    const head = encodeHeader(header);
    let { checksum } = await digest.add(head);
    yield head;
    const step = pool.chunkLength(size);
    for (let start = 0; start < length; start += step) {
      const count = Math.min(step, length - start);
      const run = { signal: job.signal, report: between(job.report, start, start + count, length) };
      const records = await exportRange(pool, stored.id, { start, count }, "table", size, run);
      ({ checksum } = await digest.add(records));
      yield records;
    }
    job.succeed();
    yield checksum as Bytes;
  } finally {
    digest.free();
    job.end();
  }
}
