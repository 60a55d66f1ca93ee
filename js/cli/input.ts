import { createReadStream, existsSync } from "node:fs";
import { badFile, badOption, hasCode, withHint } from "../errors.ts";
import { isKzgSetup } from "../files/kzg.ts";
import { decodeText, HEAD_BYTES, isText } from "../files/text.ts";
import { isPackedKey } from "../keys/packed/index.ts";
import { bytesOf, openFile, type Section, sizeOf, sliceOf } from "../source/file.ts";
import { unpackedPieces } from "../source/gzip.ts";
import { type ContainerKind, containerKind, isGzip, isHalo2Params, whatItIs } from "../source/identify.ts";
import { TABLE_MAGIC } from "../table/header.ts";
import { MIB } from "../util/bytes.ts";
import { inFile } from "./failure.ts";
import { keep, limited, type Role } from "./keep.ts";
import { isSameFile, refuseStandardOutput, STANDARD_STREAM, STDIN, STDOUT, statsOf } from "./streams.ts";

const MAX_TEXT_BYTES = 256 * MIB;
/** JSON or numbers, typed where the name of their file belongs. */
const CONTENT = /^\s*(?:[[{]|(?:0x[\da-f]+|\d+)(?:,|\s+\d|$))/i;

export interface Input {
  /** For messages. */
  name: string;
  kind: ContainerKind | "kzg-setup" | "halo2-params" | "table" | "packed-key" | "text" | "binary";
  content: Section;
}

let isStandardInputTaken = false;

/** Opens a file or standard input, unpacks it if it is gzipped, and tells what it holds. */
export async function openInput(path: string, role?: Role, binary = false): Promise<Input> {
  if (CONTENT.test(path) && !existsSync(path)) {
    throw badFile(
      "there is no such file as one argument names; if it holds the values themselves, put them in a file",
    );
  }
  const name = path === STANDARD_STREAM ? "standard input" : path;
  const input: Input = { name, kind: "binary", content: await inFile(name, () => openRaw(path, role)) };
  return binary ? input : examine(input, role);
}

/** What `openInput` gives for a file that was opened as binary. */
export function examine({ name, content: raw }: Input, role?: Role): Promise<Input> {
  return inFile(name, async () => {
    const content = isGzip(await headOf(raw)) ? await unpack(raw, role) : raw;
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

async function openRaw(path: string, role: Role | undefined): Promise<Section> {
  const stats = statsOf(path === STANDARD_STREAM ? STDIN : path);
  if (stats?.isFile() && isSameFile(stats, statsOf(STDOUT))) {
    refuseStandardOutput("this is an input, and standard output goes to it; write to another file");
  }
  if (path !== STANDARD_STREAM) {
    return stats?.isFile() ? openFile(path) : keep(limited(createReadStream(path)), role);
  }
  if (isStandardInputTaken) throw badOption('only one file can be "-"');
  isStandardInputTaken = true;
  return keep(limited(process.stdin), role);
}

function headOf(content: Section): Promise<Uint8Array> {
  return bytesOf(sliceOf(content, 0, HEAD_BYTES));
}

function kindOf(head: Uint8Array, size: number): Input["kind"] {
  if (TABLE_MAGIC.every((byte, i) => byte === head[i])) return "table";
  if (isPackedKey(head)) return "packed-key";
  if (isText(head)) return isKzgSetup(decodeText(head)) ? "kzg-setup" : "text";
  return containerKind(head) ?? (isHalo2Params(head, size) ? "halo2-params" : "binary");
}

async function unpack(packed: Section, role: Role | undefined): Promise<Section> {
  try {
    return await keep(unpackedPieces(packed), role);
  } catch (error) {
    throw hasCode(error, "BAD_FILE") ? withHint(error, "If the file is not gzipped, give --binary.") : error;
  }
}
