import { checkEngineOptions, checkOptions, ENGINE_RULES } from "../api/options.ts";
import { asyncDispose } from "../api/owner.ts";
import { KZG_ASSETS } from "../curves/assets.ts";
import { MsmError } from "../errors.ts";
import { type KzgSetup, readKzgSetup } from "../files/kzg.ts";
import { WorkerScript } from "../start/launch.ts";
import { abortable, ignore, withController } from "../util/abort.ts";
import type { Bytes } from "../util/bytes.ts";
import type { PlainInstance, PlainRequest } from "../worker/plain.ts";
import { placeIn } from "./data.ts";
import { explain } from "./errors.ts";
import { type Call, functionsOn } from "./functions.ts";
import { proveBlobs } from "./prove-blobs.ts";
import { checkCounts, isEthereums, prepare } from "./setup.ts";
import { ethereumsSetup, type Started, start } from "./start.ts";
import { Team } from "./team.ts";
import type { Kzg, KzgOptions } from "./types.ts";

/** Ethereum's KZG functions, on its own setup unless another is given. */
export async function loadKzg(given?: KzgOptions): Promise<Kzg> {
  const rules = { ...ENGINE_RULES, setup: { wanted: "a file", accepts: (value: unknown) => value !== null } };
  const { setup, onProgress, stallMs, retries, ...rest } = checkOptions<KzgOptions>(given, "loadKzg", {
    rules,
  });
  const options = checkEngineOptions(rest);

  return withController([options.signal], async (controller) => {
    const { signal } = controller;
    try {
      // The points download beside the module.
      const starting = start(options, signal);
      const preparing =
        setup === undefined
          ? ethereumsSetup(options, signal, starting)
          : readKzgSetup(setup, { signal, onProgress, stallMs, retries }).then(async (read) =>
              otherSetup(read, await starting, options, signal),
            );
      preparing.catch(ignore);
      return createKzg(await starting, await preparing, options);
    } catch (error) {
      controller.abort(error);
      throw error;
    }
  });
}

/** It is checked on a worker, so that the page stays alive. */
async function otherSetup(
  setup: KzgSetup,
  started: Started,
  options: KzgOptions,
  signal: AbortSignal,
): Promise<Bytes> {
  checkCounts(setup);
  const { call } = started.instance;
  if (isEthereums(call, setup)) return ethereumsSetup(options, signal, started);
  const team = teamOf(started, options, call, { name: "sha256", args: [new Uint8Array()] });
  try {
    return await abortable(
      team.run(signal, (call) => prepare(call, setup)),
      signal,
    );
  } finally {
    await team.end(signal.reason);
  }
}

/** `first` is the call with which a worker begins. */
function teamOf(
  started: Omit<Started, "instance">,
  options: KzgOptions,
  local: Call,
  first: Pick<PlainRequest, "name" | "args">,
): Team {
  const { module, workers, workerMemory, notes } = started;
  const induction: PlainRequest = { type: "plain", start: [module, workerMemory], ...first };
  return new Team({
    ...options,
    workers,
    script: new WorkerScript(KZG_ASSETS, options),
    induction,
    local,
    notes,
  });
}

function createKzg({ instance: first, ...started }: Started, prepared: Bytes, options: KzgOptions): Kzg {
  let instance: PlainInstance | undefined = first;
  const disposed = (): MsmError =>
    new MsmError("DISPOSED", "The KZG object has been disposed of. Call loadKzg again.");
  const call: Call = (name, args) => {
    if (!instance) throw disposed();
    return instance.call(name, args);
  };
  try {
    call("load_setup", [prepared]);
  } catch (thrown) {
    throw explain(thrown, placeIn);
  }
  const team = teamOf(started, options, call, { name: "load_setup", args: [prepared] });
  const dispose = (): Promise<void> => {
    instance = undefined;
    return team.end(disposed());
  };
  const functions = functionsOn(call);
  const { backend, workers, notes } = started;
  return Object.freeze({
    ...functions,
    computeBlobProof: functions.computeBlobKzgProof,
    verifyProof: functions.verifyKzgProof,
    verifyBlobProofBatch: functions.verifyBlobKzgProofBatch,
    computeCellsAndProofs: functions.computeCellsAndKzgProofs,
    recoverCellsAndProofs: functions.recoverCellsAndKzgProofs,
    proveBlobs: (blobs: unknown, given?: unknown) => proveBlobs(team, call, blobs, given) as never,
    info: Object.freeze({ backend, threads: Math.max(1, workers), notes }),
    memoryUsed: async () => (instance?.memoryUsed() ?? 0) + team.memoryUsed(),
    dispose,
    [asyncDispose]: dispose,
  });
}
