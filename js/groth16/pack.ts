/** From a zkey to a packed key. */

import { SNARKJS_ASSETS } from "../curves/assets.ts";
import { badFile, MsmError } from "../errors.ts";
import { arrive } from "../keys/arriving.ts";
import { type KeyFile, type KeySection, QUERIES } from "../keys/key-file.ts";
import { writePackedKey } from "../keys/packed/index.ts";
import { type StoredKey, survey } from "../keys/stored.ts";
import { requireGlobals } from "../platform/globals.ts";
import { chunksOf, type Kept, type Section } from "../source/file.ts";
import { adopt } from "../source/kinds.ts";
import { readTrusted, readWhole } from "../source/trusted.ts";
import { isModule } from "../start/assets.ts";
import { ignore, onAbort } from "../util/abort.ts";
import type { Bytes } from "../util/bytes.ts";
import { Progress, split } from "../util/progress.ts";
import { openCircuit } from "../witness/circuit.ts";
import { checkParts } from "./check-key.ts";
import { Engines } from "./engines.ts";
import { captureSettings, engineOptionsIn, type ProverSettings } from "./options.ts";
import type { KeySource, PackOptions } from "./types.ts";
import { checkCircuit } from "./witness.ts";

/** Resolves once the zkey has passed its checks. The same key gives the same bytes on every engine. */
export async function packKey(key: KeySource, options?: PackOptions): Promise<ReadableStream<Bytes>> {
  const source = adopt(key);
  adopt(options?.circuit);
  const settings: ProverSettings = captureSettings(options, "packKey");
  requireGlobals(["ReadableStream"]);
  const pieces = pack(source, settings);
  const first = await pieces.next();
  return new ReadableStream(
    {
      start: (controller) => controller.enqueue(first.value as Bytes),
      async pull(controller) {
        const { done, value } = await pieces.next();
        if (done) controller.close();
        else controller.enqueue(value.slice());
      },
      cancel: () => pieces.return(undefined).then(ignore),
    },
    { highWaterMark: 0 },
  );
}

async function* pack(source: unknown, settings: ProverSettings): AsyncGenerator<Uint8Array, undefined> {
  const { integrity, cache, stallMs, retries, compress = true } = settings;
  const controller = new AbortController();
  const { signal } = controller;
  const unsubscribe = onAbort(settings.signal, () => controller.abort(settings.signal?.reason));
  const progress = new Progress(settings.onProgress, controller);
  const [reportRead, reportCheck] = split(progress.report, [1, 2]);
  const engines = new Engines({ ...engineOptionsIn(settings), signal });
  const reading = { stallMs, retries, signal, newHash: engines.newHash };
  const ended = new MsmError("DISPOSED", "The packing has ended.");
  let kept: Kept | undefined;
  try {
    progress.start();
    const onProgress = progress.following(reportRead);
    const { content } = await readTrusted(
      source,
      { ...reading, name: "The key", integrity, cache, onProgress },
      async (file) => {
        await kept?.close();
        const { header, store } = await arrive(file);
        if (header) engines.forKey(header).catch(ignore);
        kept = await store();
        return kept;
      },
    );
    const stored = await survey(content, signal);
    if (stored.isPacked) throw badFile("The key is packed already");
    progress.enter("compute");
    const circuit = await fittingCircuit(stored, settings, reading);
    await checkParts(engines, stored, settings, signal, reportCheck);
    const zkeySha256 = await hashOf(content, engines, signal);
    await engines.end(ended);
    yield* writePackedKey(inPackedOrder(stored, signal), { zkeySha256, circuit, compress });
    progress.finish();
  } finally {
    unsubscribe();
    controller.abort(ended);
    await Promise.all([engines.end(ended), kept?.close()]);
  }
}

async function fittingCircuit(
  { header }: StoredKey,
  settings: ProverSettings,
  reading: Omit<Parameters<typeof readWhole>[1], "name">,
): Promise<Bytes | undefined> {
  if (settings.circuit === undefined) return undefined;
  if (isModule(settings.circuit))
    throw new MsmError("BAD_OPTION", "packKey needs the circuit's file, not a compiled module.");
  const module = await readWhole(settings.circuit, {
    ...reading,
    name: "The circuit",
    integrity: settings.circuitIntegrity,
  });
  const options = { ...settings, signal: reading.signal, optimizeCircuit: false };
  const circuit = await openCircuit(module, SNARKJS_ASSETS.bn254, options);
  await circuit.dispose();
  checkCircuit(circuit, header);
  return module;
}

async function hashOf(content: Section, engines: Engines, signal: AbortSignal): Promise<Uint8Array> {
  const hash = await engines.newHash();
  for await (const piece of chunksOf(content, signal)) await hash.add(piece);
  return (await hash.add(new Uint8Array())).sha256 as Uint8Array;
}

/** A zkey has its queries in another order, so it is read once for each. */
function inPackedOrder({ header, preamble, read }: StoredKey, signal: AbortSignal): KeyFile {
  async function* sections(): AsyncGenerator<KeySection> {
    yield* preamble;
    for (const name of ["coefficients", ...QUERIES]) {
      for await (const section of (await read(signal)).sections) {
        if (section.name !== name) continue;
        yield section;
        break;
      }
    }
  }
  return { header, hasCircuit: false, isCompressed: false, sections: sections() };
}
