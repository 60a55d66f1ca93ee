/** Hashing and storing, which follow the reader of a file without holding it up. */
import { ignore } from "../util/abort.ts";
import { concat, KIB, MIB } from "../util/bytes.ts";
import { integrityOf, type Sha256 } from "./integrity.ts";

/** Only a reader that gets this far ahead has to wait. */
const MOST_BYTES = 16 * MIB;
/** Each batch is a message to a worker. */
const BATCH_BYTES = 256 * KIB;

export type NewHash = () => Sha256 | Promise<Sha256>;

export class Backlog {
  /** Lets hashing begin. Until then the pieces are held. */
  start: () => void = ignore;
  #started = new Promise<void>((resolve) => {
    this.start = resolve;
  });
  #pending = new Set<Promise<unknown>>();
  #bytes = 0;

  /** Counts `bytes` until `work` settles. Its failure is for its owner to find. */
  track(bytes: number, work: Promise<unknown>): void {
    const done: Promise<unknown> = work.catch(ignore).then(() => {
      this.#bytes -= bytes;
      this.#pending.delete(done);
    });
    this.#bytes += bytes;
    this.#pending.add(done);
  }

  async room(): Promise<void> {
    for (const oldest of this.#pending) {
      if (this.#bytes <= MOST_BYTES) return;
      this.start();
      await oldest;
    }
  }

  newHashing(newHash: NewHash): Hashing {
    return new Hashing(this, this.#started, newHash);
  }
}

export class Hashing {
  #backlog: Backlog;
  #hash: Promise<Sha256>;
  #failure: { error: unknown } | undefined;
  #batch: Uint8Array[] = [];
  #batched = 0;
  #isFreed = false;

  constructor(backlog: Backlog, started: Promise<void>, newHash: NewHash) {
    this.#backlog = backlog;
    this.#hash = started.then(() => (this.#isFreed ? Promise.reject() : newHash()));
    this.#hash.catch(ignore);
  }

  add(piece: Uint8Array): void {
    if (this.#failure) throw this.#failure.error;
    this.#batch.push(piece);
    this.#batched += piece.length;
    if (this.#batched >= BATCH_BYTES) this.#send();
  }

  /** Of all that was added. */
  async integrity(): Promise<string> {
    const { sha256 } = await this.#send();
    if (this.#failure) throw this.#failure.error;
    return integrityOf(sha256);
  }

  free(): void {
    if (!this.#isFreed) this.#hash.then((hash) => hash.free(), ignore);
    this.#isFreed = true;
  }

  #send(): ReturnType<Sha256["add"]> {
    const batch = this.#batch.splice(0);
    const bytes = batch.length === 1 ? batch[0] : concat(batch);
    this.#batched = 0;
    const adding = this.#hash.then((hash) => hash.add(bytes));
    const noted = adding.catch((error) => {
      this.#failure ??= { error };
    });
    this.#backlog.track(bytes.length, noted);
    return adding;
  }
}
