import { checkKind } from "../files/container.ts";
import { pointSizes } from "../files/moduli.ts";
import type { Kept } from "../source/file.ts";
import { IDENTIFYING_BYTES } from "../source/identify.ts";
import { piecesOf } from "../source/open.ts";
import { Reader } from "../source/reader.ts";
import { spool } from "../source/spool.browser.ts";
import type { TrustedFile } from "../source/trusted.ts";
import { COEFFICIENT_BYTES, type KeyFile, type KeyHeader } from "./key-file.ts";
import { isPackedKey, readPackedKey } from "./packed/index.ts";
import { readZkeyFile } from "./zkey.ts";

/** The start of a key, from which it can either be read on or be stored. */
export interface Arrival {
  /** `undefined` if only the whole file tells. */
  header: KeyHeader | undefined;
  readOn(): KeyFile;
  store(): Promise<Kept>;
}

export async function arrive(source: TrustedFile): Promise<Arrival> {
  let seen: Uint8Array[] | undefined = [];
  const next = async (): Promise<Uint8Array | undefined> => {
    const piece = await source.next();
    if (piece) seen?.push(piece);
    return piece;
  };
  async function* all(): AsyncGenerator<Uint8Array> {
    yield* seen?.splice(0) ?? [];
    yield* piecesOf(source);
  }
  const file = await readKeyFile(new Reader({ next }), source.size);
  if (file) source.estimate(roughSize(file));
  return {
    header: file?.header,
    readOn() {
      seen = undefined;
      return file as KeyFile;
    },
    store: async () => (source.inPlace ? { content: source.inPlace, close: async () => {} } : spool(all())),
  };
}

async function readKeyFile(reader: Reader, size: number | undefined): Promise<KeyFile | undefined> {
  const head = await reader.peek(IDENTIFYING_BYTES);
  if (isPackedKey(head)) return readPackedKey(reader, size);
  checkKind(head, "zkey");
  return readZkeyFile(reader, size, false);
}

/** A packed key is nearly all points, and a zkey has its coefficients and B1 as well. */
function roughSize(file: KeyFile): number {
  const { curve, points, nVars, coefficients } = file.header;
  const { g1 } = pointSizes(curve);
  const bytes = g1 * (points.a + 2 * points.b2 + points.c + points.h);
  if (!("version" in file)) return bytes + g1 * nVars + COEFFICIENT_BYTES * coefficients;
  return file.isCompressed ? bytes / 2 : bytes;
}
