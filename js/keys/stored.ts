/** A key of either kind that can be read again and again. */
import { badFile } from "../errors.ts";
import { bytesOf, type Section, sizeOf, sliceOf } from "../source/file.ts";
import { IDENTIFYING_BYTES } from "../source/identify.ts";
import { Reader } from "../source/reader.ts";
import { MIB, release } from "../util/bytes.ts";
import type { KeyFile, KeyHeader, KeySection, PointRun } from "./key-file.ts";
import { isPackedKey, type PackedKeyFile, readPackedKey } from "./packed/index.ts";
import { inOrder, readZkeyFile } from "./zkey.ts";

const LARGEST_READ = 4 * MIB;
/** A consumer asks for a run while the one before is on its way into wasm. */
const RUNS_IN_USE = 2;

export interface StoredKey {
  /** With the exact number of each query's points. */
  header: KeyHeader;
  /** All but the coefficients and the queries. */
  preamble: KeySection[];
  isPacked: boolean;
  read(signal: AbortSignal): Promise<KeyFile>;
}

/** Reads only the header. */
export function openPackedKey(stored: Section): Promise<PackedKeyFile> {
  return readPackedKey(readerOf(stored), sizeOf(stored));
}

/** Reads the file through once, which finds any fault in its structure. */
export async function survey(stored: Section, signal: AbortSignal): Promise<StoredKey> {
  const isPacked = isPackedKey(await bytesOf(sliceOf(stored, 0, IDENTIFYING_BYTES), signal));
  const content = isPacked ? stored : await inOrder(stored, signal);
  const open = async (until: AbortSignal): Promise<KeyFile> => {
    const [reader, size] = [readerOf(content, until), sizeOf(content)];
    const file = await (isPacked ? readPackedKey(reader, size) : readZkeyFile(reader, size, true));
    if (file) return file;
    throw badFile("The zkey file is damaged: section 1, 2 (header) or 4 (coefficients) is missing");
  };
  const { header: claimed, sections } = fleeting(await open(signal));
  const [header, preamble] = [{ ...claimed, points: { a: 0, b2: 0, c: 0, h: 0 } }, [] as KeySection[]];
  for await (const section of sections) {
    if (!("runs" in section)) preamble.push(section);
    else if (section.name === "coefficients") for await (const _ of section.runs);
    else for await (const { places } of section.runs) header.points[section.name] += places.length;
  }
  return { header, preamble, isPacked, read: async (until) => ({ ...(await open(until)), header }) };
}

/** A stored key's file, for a consumer that keeps no run. Left to the collector, 64 MiB of them would pile up. */
export function fleeting(file: KeyFile): KeyFile {
  async function* freeing(runs: AsyncIterable<Uint8Array | PointRun>): AsyncGenerator<Uint8Array | PointRun> {
    const buffers: ArrayBufferLike[] = [];
    for await (const run of runs) {
      const { buffer } = "records" in run ? run.records : run;
      if (buffers.at(-1) !== buffer) buffers.push(buffer);
      buffers.splice(0, buffers.length - RUNS_IN_USE).forEach(release);
      yield run;
    }
  }
  async function* sections(): AsyncGenerator<KeySection> {
    for await (const section of file.sections) {
      yield "runs" in section ? ({ ...section, runs: freeing(section.runs) } as KeySection) : section;
    }
  }
  return { ...file, sections: sections() };
}

/** Reads just what is asked for, each time into a buffer of its own. */
function readerOf(content: Section, signal?: AbortSignal): Reader {
  let at = 0;
  const skip = (count: number): number => {
    const skipped = Math.min(count, sizeOf(content) - at);
    at += skipped;
    return skipped;
  };
  async function next(wanted: number): Promise<Uint8Array | undefined> {
    const [start, length] = [at, skip(Math.min(wanted, LARGEST_READ))];
    const bytes = length > 0 ? await bytesOf(sliceOf(content, start, at), signal) : undefined;
    return content instanceof Uint8Array ? bytes?.slice() : bytes;
  }
  return new Reader({ next, skip });
}
