import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { type ContainerKind, containerKind, isGzip } from "../files/container.ts";
import { isKzgSetup } from "../files/kzg.ts";
import { badFile, bytesOf, chunksOf, openSource, type Section, sizeOf, sliceOf } from "../files/source.ts";
import { decodeText, HEAD_BYTES, isText } from "../files/text.ts";
import { TABLE_MAGIC } from "../table/header.ts";
import { GIB, MIB } from "../util/bytes.ts";
import { inFile, usageError } from "./failure.ts";

export const STANDARD_STREAM = "-";

/** For what must be held in memory: a pipe's content, or gzip's. */
const MAX_STREAM_BYTES = 2 * GIB;
const MAX_TEXT_BYTES = 256 * MIB;

export interface Input {
  /** For messages. */
  name: string;
  kind: ContainerKind | "kzg-setup" | "table" | "text" | "binary";
  content: Section;
}

let isStandardInputTaken = false;

/** Opens a file or standard input, unpacks it if it is gzipped, and tells what it holds. */
export async function openInput(path: string, { binary }: { binary?: boolean } = {}): Promise<Input> {
  const name = path === STANDARD_STREAM ? "standard input" : path;
  return inFile(name, async () => {
    const raw = await openRaw(path);
    if (binary) return { name, kind: "binary", content: raw };
    const content = isGzip(await headOf(raw)) ? await gunzip(raw) : raw;
    return { name, kind: kindOf(await headOf(content)), content };
  });
}

export async function readText({ content }: Input): Promise<string> {
  if (sizeOf(content) > MAX_TEXT_BYTES) throw badFile("text may have 256 MiB; use a binary file for more");
  return decodeText(await bytesOf(content));
}

async function openRaw(path: string): Promise<Section> {
  if (path !== STANDARD_STREAM) {
    return (await stat(path)).isFile() ? openSource(path) : collect(createReadStream(path));
  }
  if (isStandardInputTaken) throw usageError('only one file can be "-"');
  isStandardInputTaken = true;
  return collect(process.stdin);
}

function headOf(content: Section): Promise<Uint8Array> {
  return bytesOf(sliceOf(content, 0, HEAD_BYTES));
}

function kindOf(head: Uint8Array): Input["kind"] {
  if (TABLE_MAGIC.every((byte, i) => byte === head[i])) return "table";
  if (!isText(head)) return containerKind(head) ?? "binary";
  return isKzgSetup(decodeText(head)) ? "kzg-setup" : "text";
}

async function gunzip(packed: Section): Promise<Section> {
  try {
    return await pipeline(chunksOf(packed), createGunzip({ chunkSize: MIB }), collect);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (!code?.startsWith("Z_")) throw error;
    throw badFile(`the gzip data is damaged (${message}); if the file is not gzipped, give --binary`);
  }
}

async function collect(stream: AsyncIterable<Uint8Array>): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > MAX_STREAM_BYTES)
      throw badFile("piped or gzipped input may have 2 GiB; give a plain file for more");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks, size);
}
