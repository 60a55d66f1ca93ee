// Input that comes only once, from a pipe or out of gzip. What may be secret never reaches the disk.

import { badFile } from "../errors.ts";
import { isText } from "../files/text.ts";
import type { Section } from "../source/file.ts";
import { spool } from "../source/spool.browser.ts";
import { concat, GIB } from "../util/bytes.ts";
import { TELLING_BYTES, unpackedHead, type Valuable, valuableIn } from "./valuable.ts";

/** What the command takes a file for. Raw points and raw scalars look alike. */
export type Role = "points" | "scalars";

const PUBLIC: (Valuable | undefined)[] = ["a proving key", "a ceremony", "a table"];
const MAX_BYTES = 2 * GIB;

export async function keep(pieces: AsyncGenerator<Uint8Array>, role: Role | undefined): Promise<Section> {
  const held: Uint8Array[] = [];
  for (let size = 0; size < TELLING_BYTES; ) {
    const { done, value } = await pieces.next();
    if (done) return concat(held);
    held.push(value);
    size += value.length;
  }
  async function* all(): AsyncGenerator<Uint8Array> {
    yield* held;
    yield* pieces;
  }
  if (await isPublic(concat(held).subarray(0, TELLING_BYTES), role)) return (await spool(all())).content;
  const secret: Uint8Array[] = [];
  for await (const piece of limited(all())) secret.push(piece);
  return concat(secret);
}

/** A pipe may never end, and memory does. */
export async function* limited(pieces: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const piece of pieces) {
    size += piece.length;
    if (size > MAX_BYTES) throw badFile("piped or unpacked input may have 2 GiB; give a plain file for more");
    yield piece;
  }
}

/** A witness stays secret when it is given in the wrong place. */
async function isPublic(start: Uint8Array, role: Role | undefined): Promise<boolean> {
  if (role === "scalars") return false;
  const kind = await valuableIn(start);
  if (kind) return PUBLIC.includes(kind);
  return role === "points" && !isText(unpackedHead(start));
}
