import { badOption } from "../errors.ts";
import { requireGlobals } from "../platform/globals.ts";
import type { Integrity } from "../types.ts";

/** SHA-256 of a file in pieces, which `crypto.subtle` cannot do and many hosts lack. An engine makes one. */
export interface Sha256 {
  /** Resolves to the hash of all bytes so far. Calls take effect in their order, awaited or not. */
  add(bytes: Uint8Array): Promise<{ sha256: Uint8Array | undefined }>;
  free(): void;
}

export const isIntegrity = (value: unknown): value is string =>
  typeof value === "string" && /^sha256-[A-Za-z0-9+/]{43}=$/.test(value);

/** One hash for each of `count` sources, or none. */
export function hashesFor(count: number, integrity: Integrity | undefined): string[] {
  const hashes = integrity === undefined ? [] : [integrity].flat();
  if (integrity === undefined || hashes.length === count) return hashes;
  throw badOption(`integrity needs one hash for each source: an array of ${count}, not of ${hashes.length}.`);
}

export function integrityOf(sha256: Uint8Array | undefined): string {
  requireGlobals(["btoa"]);
  return `sha256-${btoa(String.fromCharCode(...(sha256 ?? [])))}`;
}
