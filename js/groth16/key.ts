/** Opens a Groth16 key from anything that it may come in, and starts its curve's engine meanwhile. */

import { Digest } from "../api/digest.ts";
import { internalsOf } from "../api/internals.ts";
import { checkKind } from "../files/container.ts";
import type { Runner } from "../jobs/runner.ts";
import type { SnarkjsCurve } from "../manifest.ts";
import type { Kept } from "../source/file.ts";
import { IDENTIFYING_BYTES } from "../source/identify.ts";
import { piecesOf } from "../source/open.ts";
import { Reader } from "../source/reader.ts";
import { spool } from "../source/spool.browser.ts";
import { readTrusted, type TrustedFile, type TrustedOptions } from "../source/trusted.ts";
import type { Engine } from "../types.ts";
import { abortable, ignore } from "../util/abort.ts";
import { curveInHead, type KeyIndex, readKeyIndex } from "./key-index.ts";

export type { KeySection } from "./key-index.ts";

export interface Key extends KeyIndex {
  /** Removes any temporary file. The sections cannot be read afterwards. */
  close(): Promise<void>;
}

export interface KeyOptions extends Omit<TrustedOptions, "name" | "newHash"> {
  signal: AbortSignal;
}

/** `start` is called as soon as the curve is known. If this fails, it disposes of what `start` gave. */
export async function openKey<E extends Engine>(
  source: unknown,
  options: KeyOptions,
  start: (curve: SnarkjsCurve) => Promise<E>,
): Promise<{ key: Key; engine: E }> {
  const { signal } = options;
  const engines = new Map<SnarkjsCurve, Promise<E>>();
  const engineFor = (curve: SnarkjsCurve): Promise<E> => {
    const engine = engines.get(curve) ?? start(curve);
    engines.set(curve, engine);
    return abortable(engine, signal);
  };
  const disposeOfEngines = async (kept?: SnarkjsCurve): Promise<void> => {
    const others = [...engines].filter(([curve]) => curve !== kept);
    await Promise.all(others.map(([, engine]) => engine.then((started) => started.dispose(), ignore)));
  };
  // Any engine can hash, also a file that has named no curve.
  const newHash = async (): Promise<Digest> => {
    const [curve = "bn254"] = engines.keys();
    return new Digest((internalsOf<Runner>(await engineFor(curve)) as Runner).pool, true, signal);
  };

  let copy: Kept | undefined;
  const read = async (file: TrustedFile): Promise<KeyIndex> => {
    await copy?.close();
    const reader = new Reader(file);
    const head = await reader.peek(IDENTIFYING_BYTES);
    if (head.length >= IDENTIFYING_BYTES) checkKind(head, "zkey");
    const curve = curveInHead(head);
    if (curve) engineFor(curve).catch(ignore);
    if (file.inPlace) return readKeyIndex(file.inPlace, signal);
    copy = await spool(piecesOf({ next: () => reader.next(), close: ignore }));
    return readKeyIndex(copy.content, signal);
  };
  const close = async (): Promise<void> => copy?.close();
  try {
    const index = await readTrusted(source, { ...options, name: "The key", newHash }, read);
    const engine = await engineFor(index.curve);
    await disposeOfEngines(index.curve);
    return { key: { ...index, close }, engine };
  } catch (error) {
    await Promise.all([disposeOfEngines(), close()]);
    throw error;
  }
}
