import { checkOptions, ofType } from "../api/options.ts";
import { abortable, withController } from "../util/abort.ts";
import type { Bytes } from "../util/bytes.ts";
import { Progress } from "../util/progress.ts";
import { isRefusal } from "../wasm/surface.ts";
import { Answer, capture, lengthOf, placeIn } from "./data.ts";
import { explain } from "./errors.ts";
import type { Call } from "./functions.ts";
import type { AsyncCall, Team } from "./team.ts";
import type { KzgData, ProveBlobsOptions, ProvedBlob, ProvedCells } from "./types.ts";

type Proved = ProvedBlob<KzgData> | ProvedCells<KzgData>;

export async function proveBlobs(
  team: Team,
  local: Call,
  given: unknown,
  options: unknown,
): Promise<Proved[]> {
  const { cells, signal, onProgress } = checkOptions<ProveBlobsOptions>(options, "proveBlobs", {
    rules: { cells: ofType("boolean") },
    refused: ["offset", "output", "format", "scalarFormat", "reduce", "integrity"],
  });
  const blobs: { bytes: Bytes; item: unknown }[] = [];
  for (let index = 0, count = lengthOf("blob", given); index < count; index++) {
    const [item, place] = [(given as unknown[])[index], placeIn("blob", index)];
    const bytes = capture("blob", item, place);
    // Here the first bad blob is found, and before any work is done.
    try {
      local("check_blob", [bytes]);
    } catch (thrown) {
      throw explain(thrown, () => place);
    }
    blobs.push({ bytes, item });
  }

  return withController([signal, team.signal], async (controller) => {
    const progress = new Progress(onProgress, controller);
    progress.start();
    let done = 0;
    const proving = blobs.map(async ({ bytes, item }) => {
      const proved = await team.run(controller.signal, (call) => prove(call, bytes, item, cells));
      progress.report(++done / blobs.length);
      return proved;
    });
    try {
      const proved = await abortable(Promise.all(proving), controller.signal);
      progress.finish();
      return proved;
    } catch (thrown) {
      controller.signal.throwIfAborted();
      controller.abort(thrown);
      throw isRefusal(thrown) ? explain(thrown, placeIn) : thrown;
    }
  });
}

async function prove(call: AsyncCall, blob: Bytes, given: unknown, withCells = false): Promise<Proved> {
  const ask = async (name: string, ...args: Bytes[]): Promise<Answer> =>
    new Answer(await call(name, args), given);
  const commitment = await call("blob_to_kzg_commitment", [blob]);
  const names = {
    commitment: new Answer(commitment, given).take(),
    versionedHash: (await ask("versioned_hash", commitment)).take(),
  };
  if (!withCells) return { ...names, proof: (await ask("compute_blob_kzg_proof", blob, commitment)).take() };
  const [cells, proofs] = (await ask("compute_cells_and_kzg_proofs", blob)).takeCellsAndProofs();
  return { ...names, cells, proofs };
}
