/** A cached packed key's y coordinates, which spare a later visit the square roots. They need no trust. */
import { exportRange } from "../algebra/bases.ts";
import { badFile } from "../errors.ts";
import type { KeyFile, KeySection, PointRun } from "../keys/key-file.ts";
import { withYs, ysOf } from "../keys/packed/index.ts";
import { readCompanion, writeCompanion } from "../source/companion.ts";
import { Reader } from "../source/reader.ts";
import { inPieces } from "../util/pace.ts";
import type { ProvingKey } from "./proving-key.ts";
import type { Query } from "./queries.ts";

const COMPANION = "y coordinates";

/** The same key with both coordinates, if the cache has them. They must then be checked against the curve. */
export async function withStoredRoots(
  file: KeyFile,
  integrity: string,
  signal: AbortSignal,
): Promise<KeyFile | undefined> {
  const stored = await readCompanion(integrity, COMPANION, signal);
  if (!stored) return undefined;
  const reader = new Reader(stored);
  async function* completed({ name, runs }: Query): AsyncGenerator<PointRun> {
    for await (const { records: packed, places } of runs) {
      const records = withYs(packed, await reader.read(packed.length), file.header.curve, name);
      if (!records) throw badFile("The cache has the wrong coordinates for the key");
      yield { records, places };
    }
  }
  async function* sections(): AsyncGenerator<KeySection> {
    for await (const section of file.sections) {
      yield "format" in section ? { ...section, format: "snarkjs", runs: completed(section) } : section;
    }
    stored?.close();
  }
  return { ...file, sections: sections() };
}

export async function storeRoots({ runner, header, resident }: ProvingKey, integrity: string): Promise<void> {
  const writer = resident && writeCompanion(integrity, COMPANION);
  if (!writer) return;
  const { pool } = runner;
  try {
    for (const { name, bases } of resident.stretches) {
      const size = pool.description.groups[bases.group].tablePointBytes;
      const store = async (start: number, end: number): Promise<void> => {
        const records = await exportRange(pool, bases.id, { start, count: end - start }, "snarkjs", size, {});
        await writer.add(ysOf(records, header.curve, name));
      };
      await inPieces(bases.length, pool.chunkLength(size), store);
    }
    await writer.commit();
  } finally {
    writer.abandon();
  }
}
