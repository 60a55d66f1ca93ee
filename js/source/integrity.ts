import { badFile, badOption } from "../errors.ts";
import { requireGlobals } from "../platform/globals.ts";
import type { Integrity } from "../types.ts";
import { MIB } from "../util/bytes.ts";
import type { Opened } from "./kinds.ts";
import { Reader } from "./reader.ts";

/** SHA-256 of a file in pieces, which `crypto.subtle` cannot do and many hosts lack. An engine makes one. */
export interface Sha256 {
  /** Resolves to the hash of all bytes so far. */
  add(bytes: Uint8Array): Promise<{ sha256: Uint8Array | undefined }>;
  free(): void;
}

/** One hash for each of `count` sources, or none. */
export function hashesFor(count: number, integrity: Integrity | undefined): string[] {
  const hashes = integrity === undefined ? [] : [integrity].flat();
  if (integrity === undefined || hashes.length === count) return hashes;
  throw badOption(`integrity needs one hash for each source: an array of ${count}, not of ${hashes.length}.`);
}

/** Words to follow a file's name, unless `sha256` is the hash that `integrity` pins. */
export function mismatch(integrity: string, sha256: Uint8Array | undefined): string | undefined {
  requireGlobals(["btoa"]);
  const actual = `sha256-${btoa(String.fromCharCode(...(sha256 ?? [])))}`;
  if (actual === integrity) return undefined;
  return `has ${actual}, but integrity is ${integrity}. It is not the file that was pinned`;
}

/** The same bytes, but their end is `BAD_FILE` unless they match `integrity`. Closing frees `hash`. */
export function verifying(opened: Opened, integrity: string, hash: Sha256, subject: string): Opened {
  const reader = new Reader(opened);
  const read = async (): Promise<Uint8Array | undefined> => {
    const piece = await reader.next(MIB);
    const { sha256 } = await hash.add(piece ?? new Uint8Array());
    const problem = !piece && mismatch(integrity, sha256);
    if (problem) throw badFile(`${subject} ${problem}`);
    return piece;
  };
  // Reads take turns, so that a second reader can run to the end while the first is still waiting.
  let last: Promise<Uint8Array | undefined> = Promise.resolve(new Uint8Array());
  return {
    ...opened,
    next() {
      last = last.then((piece) => piece && read());
      return last;
    },
    close() {
      hash.free();
      opened.close();
    },
  };
}
