import { randomUUID } from "node:crypto";
import { type FileHandle, open, unlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MsmError, messageOf } from "../errors.ts";
import { concat, MIB } from "../util/bytes.ts";
import { readRange } from "./disk.node.ts";
import type { Kept } from "./file.ts";
import { lazySection } from "./lazy-section.ts";

/** Up to this much needs no file, and more is written this much at a time. */
const HELD_BYTES = 8 * MIB;

/** Node treats a handle that is collected while open as an error. */
const openFiles = new Set<FileHandle>();

/** Keeps bytes that come only once, in little memory, for random access. */
export async function spool(pieces: AsyncIterable<Uint8Array>): Promise<Kept> {
  const held: Uint8Array[] = [];
  let file: FileHandle | undefined;
  let [size, written] = [0, 0];
  const flush = async (): Promise<void> => {
    file ??= await createNameless();
    await file.appendFile(concat(held.splice(0)));
    written = size;
  };
  const close = async (): Promise<void> => {
    if (file && openFiles.delete(file)) await file.close();
  };
  try {
    for await (const piece of pieces) {
      held.push(piece);
      size += piece.length;
      if (size - written > HELD_BYTES) await flush().catch(refuse);
    }
    if (!file) return { content: concat(held), close };
    await flush().catch(refuse);
    return { content: lazySection((start, end) => readRange(file as FileHandle, start, end), size), close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** Without a name, a file goes when it is closed or when the process ends, however that happens. */
async function createNameless(): Promise<FileHandle> {
  const path = join(tmpdir(), `msm-wasm-${randomUUID()}`);
  const file = await open(path, "ax+", 0o600);
  openFiles.add(file);
  await unlink(path);
  return file;
}

function refuse(cause: unknown): never {
  const message = `Could not keep a copy in ${tmpdir()}: ${messageOf(cause)}. Set TMPDIR, or pass a plain file.`;
  throw new MsmError("LOAD_FAILED", message, { cause });
}
