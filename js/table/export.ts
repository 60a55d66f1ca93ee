import { Call } from "../api/calls.ts";
import type { Stored } from "../api/context.ts";
import { exportRange } from "../api/export.ts";
import { checkCallOptions } from "../api/options.ts";
import { ignore } from "../util/abort.ts";
import type { Bytes } from "../util/bytes.ts";
import { between } from "../util/progress.ts";
import { Digest } from "./digest.ts";
import { encodeHeader, recordBytes } from "./header.ts";

/**
 * Makes each chunk when it is asked for, outside the queue of calls: a reader may be slow, or may be a
 * `loadTable` that holds the turn. `whileAlive` runs a read unless the bases have been disposed of.
 */
export function exportTable(
  stored: Stored,
  options: unknown,
  whileAlive: <T>(read: () => Promise<T>) => Promise<T>,
): ReadableStream<Bytes> {
  const chunks = writeFile(stored, options);
  const stop = (): Promise<void> => chunks.return(undefined).then(ignore, ignore);
  return new ReadableStream(
    {
      async pull(controller) {
        try {
          const { done, value } = await whileAlive(() => chunks.next());
          if (done) controller.close();
          else controller.enqueue(value);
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

async function* writeFile(stored: Stored, options: unknown): AsyncGenerator<Bytes, undefined> {
  const { group, length, shape, defaults } = stored;
  const { pool } = group.session;
  const header = {
    ...shape,
    curve: pool.info.curve,
    group: group.name,
    format: defaults.output,
    length,
    pointBytes: group.description.tablePointBytes,
  };
  const size = recordBytes(header);
  const call = new Call(pool, checkCallOptions(options));
  const digest = new Digest(pool, false, call.signal);
  try {
    const head = encodeHeader(header);
    let { checksum } = await digest.add(head);
    yield head;
    const step = pool.chunkLength(size);
    for (let start = 0; start < length; start += step) {
      const count = Math.min(step, length - start);
      const run = { signal: call.signal, report: between(call.report, start, start + count, length) };
      const records = await exportRange(stored, { start, count }, "table", size, run);
      ({ checksum } = await digest.add(records));
      yield records;
    }
    call.succeed();
    yield checksum as Bytes;
  } finally {
    digest.free();
    call.end();
  }
}
