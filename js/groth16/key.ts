/** Opens a Groth16 key from anything that it may come in, and starts its curve's engine meanwhile. */

import { Digest } from "../api/digest.ts";
import { internalsOf } from "../api/internals.ts";
import { badOption, hasCode } from "../errors.ts";
import { checkKind } from "../files/container.ts";
import type { Runner } from "../jobs/runner.ts";
import type { SnarkjsCurve } from "../manifest.ts";
import { bytesOf, join, type Kept, locate, type Section, sliceOf } from "../source/file.ts";
import { unpackedPieces } from "../source/gzip.ts";
import { IDENTIFYING_BYTES, isGzip } from "../source/identify.ts";
import { hashesFor } from "../source/integrity.ts";
import { spool } from "../source/spool.browser.ts";
import type { Engine, Integrity } from "../types.ts";
import { abortable, ignore } from "../util/abort.ts";
import { concat } from "../util/bytes.ts";
import { between, type Report, split } from "../util/progress.ts";
import { KeyChunk } from "./key-chunk.ts";
import { curveInHead, type KeyIndex, readKeyIndex } from "./key-index.ts";

export type { KeySection } from "./key-index.ts";

export interface Key extends KeyIndex {
  /** Removes any temporary file. The sections cannot be read afterwards. */
  close(): Promise<void>;
}

export interface KeyOptions {
  /** Of each source as it is given, so of a gzipped one before it is unpacked. */
  integrity?: Integrity | undefined;
  cache?: boolean | undefined;
  signal: AbortSignal;
  report?: Report | undefined;
}

/** `start` is called as soon as the curve is known. If this fails, it disposes of what `start` gave. */
export async function openKey<E extends Engine>(
  source: unknown,
  options: KeyOptions,
  start: (curve: SnarkjsCurve) => Promise<E>,
): Promise<{ key: Key; engine: E }> {
  const chunks = chunksFor(source, options);
  const opening = new Opening(chunks, options, start);
  try {
    const index = await opening.read().catch(async (error) => {
      if (!hasCode(error, "BAD_FILE")) throw error;
      const dropped = await Promise.all(chunks.map((chunk) => chunk.distrustCache()));
      if (!dropped.includes(true)) throw error;
      return opening.read();
    });
    const engine = await opening.engineFor(index.curve);
    await opening.disposeOfEngines(index.curve);
    return { key: { ...index, close: () => opening.removeCopies() }, engine };
  } catch (error) {
    await Promise.all([opening.disposeOfEngines(), opening.removeCopies()]);
    throw error;
  } finally {
    for (const chunk of chunks) chunk.release();
  }
}

function chunksFor(source: unknown, { integrity, cache, signal }: KeyOptions): KeyChunk[] {
  const sources: unknown[] = Array.isArray(source) ? source : [source];
  const hashes = hashesFor(sources.length, integrity);
  if (cache && !integrity)
    throw badOption("cache needs integrity, which is the name that the key is stored under.");
  return Array.from(sources, (each, i) => {
    const name = Array.isArray(source) ? `Chunk ${i} of the key` : "The key";
    return new KeyChunk(locate(each, name), { name, integrity: hashes[i], cache, signal });
  });
}

/** What opening a key has acquired so far. A damaged cache entry makes it `read` a second time. */
class Opening<E extends Engine> {
  #chunks: readonly KeyChunk[];
  #signal: AbortSignal;
  #report: Report;
  #start: (curve: SnarkjsCurve) => Promise<E>;
  #engines = new Map<SnarkjsCurve, Promise<E>>();
  #copies: Kept[] = [];

  constructor(
    chunks: KeyChunk[],
    { signal, report }: KeyOptions,
    start: (curve: SnarkjsCurve) => Promise<E>,
  ) {
    this.#chunks = chunks;
    this.#signal = signal;
    this.#report = report ?? ignore;
    this.#start = start;
  }

  async read(): Promise<KeyIndex> {
    const signal = this.#signal;
    const [reportFetch, reportUnpack, reportVerify] = split(this.#report, [6, 2, 2]);
    const share = (report: Report, i: number): Report => between(report, i, i + 1, this.#chunks.length);
    signal.throwIfAborted();

    const parts: Section[] = [];
    for (const [i, chunk] of this.#chunks.entries()) {
      parts.push(await chunk.fetch((pieces) => this.#keep(pieces, i === 0), share(reportFetch, i)));
      if (i === 0) this.#sawHead(await headOf(parts[0], signal));
    }
    const index = await readKeyIndex(join(await this.#unpack(parts, reportUnpack), "The key"), signal);
    reportUnpack(1);

    const { pool } = internalsOf<Runner>(await this.engineFor(index.curve)) as Runner;
    for (const [i, chunk] of this.#chunks.entries()) {
      await chunk.verify(() => new Digest(pool, true, signal), share(reportVerify, i));
    }
    reportVerify(1);
    return index;
  }

  engineFor(curve: SnarkjsCurve): Promise<E> {
    const engine = this.#engines.get(curve) ?? this.#start(curve);
    this.#engines.set(curve, engine);
    return abortable(engine, this.#signal);
  }

  async disposeOfEngines(kept?: SnarkjsCurve): Promise<void> {
    const others = [...this.#engines].filter(([curve]) => curve !== kept);
    await Promise.all(others.map(([, engine]) => engine.then((started) => started.dispose(), ignore)));
  }

  async removeCopies(): Promise<void> {
    await Promise.all(this.#copies.splice(0).map((copy) => copy.close()));
  }

  /** Each chunk may be gzipped by itself, or one gzip file may have been cut into several. */
  async #unpack(parts: readonly Section[], report: Report): Promise<readonly Section[]> {
    const signal = this.#signal;
    const files: Section[][] = [];
    for (const part of parts) {
      if (isGzip(await headOf(part, signal))) files.push([]);
      if (files.length === 0) return parts;
      files[files.length - 1].push(part);
    }
    const unpacked: Section[] = [];
    for (const [i, file] of files.entries()) {
      const options = { signal, report: between(report, i, i + 1, files.length) };
      unpacked.push((await this.#keep(unpackedPieces(join(file, "The key"), options), i === 0)).content);
    }
    return unpacked;
  }

  async #keep(pieces: AsyncIterable<Uint8Array>, isFirst: boolean): Promise<Kept> {
    const copy = await spool(isFirst ? this.#watchingHead(pieces) : pieces);
    this.#copies.push(copy);
    return copy;
  }

  async *#watchingHead(pieces: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    let head = new Uint8Array();
    for await (const piece of pieces) {
      if (head.length < IDENTIFYING_BYTES) {
        head = concat([head, piece.subarray(0, IDENTIFYING_BYTES)]);
        this.#sawHead(head);
      }
      yield piece;
    }
  }

  /** Refuses another kind of file, or starts the engine, before the rest has come. */
  #sawHead(head: Uint8Array): void {
    if (head.length >= IDENTIFYING_BYTES && !isGzip(head)) checkKind(head, "zkey");
    const curve = curveInHead(head);
    if (curve) this.engineFor(curve).catch(ignore);
  }
}

function headOf(content: Section, signal: AbortSignal): Promise<Uint8Array> {
  return bytesOf(sliceOf(content, 0, IDENTIFYING_BYTES), signal);
}
