/** A key of either kind: as it arrives, or stored where it can be read again and again. */
import { badFile } from "../errors.ts";
import { checkKind } from "../files/container.ts";
import { bytesOf, type Kept, type Section, sizeOf, sliceOf } from "../source/file.ts";
import { IDENTIFYING_BYTES } from "../source/identify.ts";
import { openSource, piecesOf } from "../source/open.ts";
import { Reader } from "../source/reader.ts";
import { spool } from "../source/spool.browser.ts";
import type { TrustedFile } from "../source/trusted.ts";
import type { KeyFile, KeyHeader, KeySection } from "./key-file.ts";
import { isPackedKey, type PackedKeyFile, readPackedKey } from "./packed/index.ts";
import { inOrder, readZkeyFile } from "./zkey.ts";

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
  return readZkeyFile(reader, size);
}

/** Reads only the header. */
export async function openPackedKey(stored: Section): Promise<PackedKeyFile> {
  return readPackedKey(new Reader(await openSource(stored)), sizeOf(stored));
}

export interface StoredKey {
  /** With the exact number of each query's points. */
  header: KeyHeader;
  /** All but the coefficients and the queries. */
  preamble: KeySection[];
  isPacked: boolean;
  read(signal: AbortSignal): Promise<KeyFile>;
}

/** Reads the file through once, which finds any fault in its structure. */
export async function survey(stored: Section, signal: AbortSignal): Promise<StoredKey> {
  const isPacked = isPackedKey(await bytesOf(sliceOf(stored, 0, IDENTIFYING_BYTES), signal));
  const content = isPacked ? stored : await inOrder(stored, signal);
  const open = async (until: AbortSignal): Promise<KeyFile> => {
    const file = await readKeyFile(new Reader(await openSource(content, until)), sizeOf(content));
    if (!file)
      throw badFile("The zkey file is damaged: section 1, 2 (header) or 4 (coefficients) is missing");
    return file;
  };
  const { header: claimed, sections } = await open(signal);
  const [header, preamble] = [{ ...claimed, points: { a: 0, b2: 0, c: 0, h: 0 } }, [] as KeySection[]];
  for await (const section of sections) {
    if (!("runs" in section)) preamble.push(section);
    else if (section.name === "coefficients") for await (const _ of section.runs);
    else for await (const { places } of section.runs) header.points[section.name] += places.length;
  }
  return { header, preamble, isPacked, read: async (until) => ({ ...(await open(until)), header }) };
}
