import type { BigIntStats } from "node:fs";
import { type FileHandle, open, stat } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { badFile } from "../errors.ts";
import type { LazySection } from "../types.ts";
import { ignore } from "../util/abort.ts";
import { type Bytes, GIB, MIB } from "../util/bytes.ts";
import type { Opened } from "./kinds.ts";
import { lazySection } from "./lazy-section.ts";

const READ_BYTES = 2 * MIB;

export async function streamFile(url: URL): Promise<Opened> {
  const file = await open(fileURLToPath(url.href));
  const close = (): void => void file.close().catch(ignore);
  const stats = await file.stat().catch((error) => {
    close();
    throw error;
  });
  const size = stats.isFile() ? stats.size : undefined;
  return {
    size,
    async next() {
      const piece = new Uint8Array(Math.min(size || READ_BYTES, READ_BYTES));
      const { bytesRead } = await file.read(piece, 0, piece.length, null);
      return bytesRead > 0 ? piece.subarray(0, bytesRead) : undefined;
    },
    close,
  };
}

export async function openOnDisk(url: URL): Promise<LazySection | undefined> {
  const path = fileURLToPath(url.href);
  const first = await stat(path, { bigint: true });
  if (first.isDirectory()) throw new Error("it is a folder, not a regular file");
  if (!first.isFile()) return undefined;
  // To try `access`, Deno asks for the permission to read the user's id.
  await (await open(path)).close();

  // No handle stays open, so nothing needs closing and a file that was replaced is noticed.
  return lazySection(async (start, end) => {
    const file = await open(path);
    try {
      const bytes = await readRange(file, start, end);
      if (versionOf(await file.stat({ bigint: true })) === versionOf(first)) return bytes;
      throw badFile(`${url.href} has changed since it was opened`);
    } finally {
      await file.close();
    }
  }, Number(first.size));
}

/** What lies past the end of the file is zero. */
export async function readRange(file: FileHandle, start: number, end: number): Promise<Bytes> {
  const bytes = new Uint8Array(end - start);
  for (let filled = 0; filled < bytes.length; ) {
    const { bytesRead } = await file.read(
      bytes,
      filled,
      Math.min(bytes.length - filled, GIB),
      start + filled,
    );
    if (bytesRead === 0) break;
    filled += bytesRead;
  }
  return bytes;
}

export async function versionOnDisk(url: URL): Promise<string | undefined> {
  const stats = await stat(fileURLToPath(url.href), { bigint: true });
  // Where times are in whole seconds, or on FAT in pairs of them, a fresh file may change again unseen.
  const isRacy = stats.ctimeNs % 1_000_000_000n === 0n && Date.now() - Number(stats.ctimeMs) < 3000;
  return stats.isFile() && !isRacy ? `${stats.dev} ${versionOf(stats)} ${stats.ctimeNs}` : undefined;
}

function versionOf({ ino, size, mtimeNs }: BigIntStats): string {
  return `${ino} ${size} ${mtimeNs}`;
}
