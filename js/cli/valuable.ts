// Files that are costly or impossible to make again, told by their content.

import { constants, gunzipSync } from "node:zlib";
import { isKzgSetup } from "../files/kzg.ts";
import { decodeText } from "../files/text.ts";
import { bytesOf, type Section, sizeOf, sliceOf } from "../source/file.ts";
import { isGzip, isHalo2Params } from "../source/identify.ts";
import { KIB, viewOf } from "../util/bytes.ts";

export const TELLING_BYTES = 16 * KIB;

const MAGICS = [
  ["zkey", "a proving key"],
  ["\x89MSMKEY\n", "a packed key"],
  ["ptau", "a ceremony"],
  ["wtns", "a witness"],
  ["r1cs", "a constraint system"],
  ["\0asm", "a WebAssembly module"],
  ["\x89MSMTBL", "a table"],
] as const;
const VERIFICATION_KEY = /"(?:nPublic|IC|vk_\w+)"\s*:/;
const JSON_WITNESS = /^\s*\[\s*["']?(?:0x0*)?1["']?\s*,/;

export type Valuable = (typeof MAGICS)[number][1] | "a verification key" | "a witness in JSON";

export async function valuableIn(content: Section): Promise<Valuable | undefined> {
  const size = sizeOf(content);
  const start = await bytesOf(sliceOf(content, 0, TELLING_BYTES));
  const head = unpackedHead(start);
  const [, kind] =
    MAGICS.find(([magic]) => Buffer.from(magic, "latin1").every((b, i) => b === head[i])) ?? [];
  if (kind) return kind;
  const text = decodeText(head);
  if (VERIFICATION_KEY.test(text)) return "a verification key";
  if (JSON_WITNESS.test(text)) return "a witness in JSON";
  // gzip ends with the size of its content.
  const unpackedSize =
    head === start ? size : viewOf(await bytesOf(sliceOf(content, size - 4, size))).getUint32(0, true);
  return isKzgSetup(text) || isHalo2Params(head, unpackedSize) ? "a ceremony" : undefined;
}

/** The start of a file's content, from the start of the file, which may be gzipped. */
export function unpackedHead(start: Uint8Array): Uint8Array {
  try {
    return isGzip(start) ? gunzipSync(start, { finishFlush: constants.Z_SYNC_FLUSH }) : start;
  } catch {
    return start;
  }
}
