import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { badFile, badOption, hasCode, withHint } from "../errors.ts";
import { isKzgSetup } from "../files/kzg.ts";
import { decodeText, HEAD_BYTES, isText } from "../files/text.ts";
import { bytesOf, openFile, type Section, sizeOf, sliceOf } from "../source/file.ts";
import { gunzip } from "../source/gzip.ts";
import { type ContainerKind, containerKind, isGzip, isHalo2Params, whatItIs } from "../source/identify.ts";
import { spool } from "../source/spool.browser.ts";
import { TABLE_MAGIC } from "../table/header.ts";
import { GIB, MIB } from "../util/bytes.ts";
import { inFile } from "./failure.ts";

export const STANDARD_STREAM = "-";

/** A pipe may never end, and is kept on disk meanwhile. */
const MAX_PIPED_BYTES = 2 * GIB;
const MAX_TEXT_BYTES = 256 * MIB;

export interface Input {
  /** For messages. */
  name: string;
  kind: ContainerKind | "kzg-setup" | "halo2-params" | "table" | "text" | "binary";
  content: Section;
}

let isStandardInputTaken = false;

/** Opens a file or standard input, unpacks it if it is gzipped, and tells what it holds. */
export async function openInput(path: string, { binary }: { binary?: boolean } = {}): Promise<Input> {
  const name = path === STANDARD_STREAM ? "standard input" : path;
  const input: Input = { name, kind: "binary", content: await inFile(name, () => openRaw(path)) };
  return binary ? input : examine(input);
}

/** What `openInput` gives for a file that was opened as binary. */
export function examine({ name, content: raw }: Input): Promise<Input> {
  return inFile(name, async () => {
    const content = isGzip(await headOf(raw)) ? await unpack(raw) : raw;
    return { name, kind: kindOf(await headOf(content), sizeOf(content)), content };
  });
}

/** Parses the text of a file. If that fails for a file of a known other kind, the error says which. */
export async function parseText<T>(input: Input, parse: (text: string) => T): Promise<T> {
  if (sizeOf(input.content) > MAX_TEXT_BYTES)
    throw badFile("text may have 256 MiB; use a binary file for more");
  const text = decodeText(await bytesOf(input.content));
  try {
    return parse(text);
  } catch (error) {
    // The parsers read JSON, and know better what is wrong with it.
    if (!/^\s*[[{]/.test(text)) await refuseOtherKind(input);
    throw error;
  }
}

/** For a file that has turned out not to be what is wanted. */
export async function refuseOtherKind({ content }: Input): Promise<void> {
  const other = whatItIs(await headOf(content), sizeOf(content));
  if (other) throw badFile(`it is ${other}`);
}

async function openRaw(path: string): Promise<Section> {
  if (path !== STANDARD_STREAM) {
    return (await stat(path)).isFile() ? openFile(path) : keep(createReadStream(path));
  }
  if (isStandardInputTaken) throw badOption('only one file can be "-"');
  isStandardInputTaken = true;
  return keep(process.stdin);
}

function headOf(content: Section): Promise<Uint8Array> {
  return bytesOf(sliceOf(content, 0, HEAD_BYTES));
}

function kindOf(head: Uint8Array, size: number): Input["kind"] {
  if (TABLE_MAGIC.every((byte, i) => byte === head[i])) return "table";
  if (isText(head)) return isKzgSetup(decodeText(head)) ? "kzg-setup" : "text";
  return containerKind(head) ?? (isHalo2Params(head, size) ? "halo2-params" : "binary");
}

async function unpack(packed: Section): Promise<Section> {
  try {
    return (await gunzip(packed)).content;
  } catch (error) {
    throw hasCode(error, "BAD_FILE") ? withHint(error, "If the file is not gzipped, give --binary.") : error;
  }
}

async function keep(pipe: AsyncIterable<Uint8Array>): Promise<Section> {
  async function* limited(): AsyncGenerator<Uint8Array> {
    let size = 0;
    for await (const chunk of pipe) {
      size += chunk.length;
      if (size > MAX_PIPED_BYTES) throw badFile("piped input may have 2 GiB; give a plain file for more");
      yield chunk;
    }
  }
  return (await spool(limited())).content;
}
