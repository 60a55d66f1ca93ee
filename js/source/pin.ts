/** Holds one source to its `integrity`, and stores it in the cache if it matches. */
import type { Backlog, Hashing, NewHash } from "./backlog.ts";
import { type CacheWriter, writeEntry } from "./cache.ts";

/** A companion which says that the entry matched as unpacked, so that later visits hash it only once. */
export const MATCHES_UNPACKED = "matches-unpacked";

export class Pin {
  #integrity: string;
  #backlog: Backlog;
  #newHash: NewHash;
  #copy: CacheWriter | undefined;
  #given: Hashing | undefined;
  #unpacked: Hashing | undefined;
  /** The hashes that did not match. */
  #others: string[] = [];
  #isMatched = Promise.resolve(false);

  constructor(integrity: string, backlog: Backlog, newHash: NewHash, copy: CacheWriter | undefined) {
    this.#integrity = integrity;
    this.#backlog = backlog;
    this.#newHash = newHash;
    this.#copy = copy;
    this.#given = backlog.newHashing(newHash);
  }

  /** For a gzipped source. `form` is the one that is pinned, if that is known. */
  expectUnpacked(form?: "given" | "unpacked"): void {
    if (form !== "given") this.#unpacked = this.#backlog.newHashing(this.#newHash);
    if (form !== "unpacked") return;
    this.#given?.free();
    this.#given = undefined;
  }

  add(piece: Uint8Array): void {
    this.#given?.add(piece);
    if (this.#copy) this.#backlog.track(piece.length, this.#copy.add(piece));
  }

  addUnpacked(piece: Uint8Array): void {
    this.#unpacked?.add(piece);
  }

  end(): void {
    this.#compare(this.#given);
  }

  endUnpacked(): void {
    this.#compare(this.#unpacked);
  }

  /** Resolves to words to follow the file's name, unless one of the forms that have ended matches. */
  async mismatch(): Promise<string | undefined> {
    this.#backlog.start();
    if (await this.#isMatched) return undefined;
    const found = this.#others.join(" and unpacks to ") || "another hash";
    return `has ${found}, but integrity is ${this.#integrity}. It is not the file that was pinned`;
  }

  close(): void {
    this.#given?.free();
    this.#unpacked?.free();
    this.#copy?.abandon();
    this.#unpacked = undefined;
  }

  #compare(hashing: Hashing | undefined): void {
    if (!hashing) return;
    this.#isMatched = this.#isMatched.then(async (isMatched) => {
      if (isMatched) return true;
      const actual = await hashing.integrity();
      if (actual !== this.#integrity) this.#others.push(actual);
      else await this.#store(hashing === this.#unpacked);
      return actual === this.#integrity;
    });
    this.#backlog.track(0, this.#isMatched);
  }

  async #store(isUnpacked: boolean): Promise<void> {
    if (this.#copy && isUnpacked)
      await writeEntry(this.#integrity, { companion: MATCHES_UNPACKED })?.commit();
    await this.#copy?.commit();
    this.#copy = undefined;
  }
}
