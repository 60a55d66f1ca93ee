/** snarkjs's `wtns.calculate` and `wtns.exportJson`. */
import { SNARKJS_ASSETS } from "../curves/assets.ts";
import { readWtns } from "../files/wtns.ts";
import { Keeper } from "../groth16/keeper.ts";
import { sharedCopy } from "../groth16/kept-prover.ts";
import { captureSettings, type ProverSettings } from "../groth16/options.ts";
import { type Groth16Options, optionsOf } from "../groth16/snarkjs.ts";
import type { CircuitInput, CircuitSource } from "../groth16/types.ts";
import { readInteger } from "../input/bigint.ts";
import { SCALAR_BYTES } from "../input/scalars.ts";
import { locate } from "../source/file.ts";
import { adoptSnarkjsFile } from "../source/snarkjs.ts";
import { readWhole } from "../source/trusted.ts";
import { isModule } from "../start/assets.ts";
import type { FileSource, SnarkjsFile } from "../types.ts";
import { withController } from "../util/abort.ts";
import { viewOf, wipe } from "../util/bytes.ts";
import { type Circuit, openCircuit } from "../witness/circuit.ts";
import { captureInput } from "../witness/input.ts";
import { toWtns } from "../witness/wtns.ts";
import { writerTo } from "./output.ts";

interface KeptCircuit {
  circuit: Circuit;
  /** What must be the same for another call to use it. */
  identity: unknown[];
  dispose(): Promise<void>;
}

export const circuits = /* @__PURE__ */ new Keeper<KeptCircuit>();

/** Computes a witness, and writes it as a `.wtns` file. After a failure, `output` is as it was. */
export async function calculate(
  input: CircuitInput,
  circuit: CircuitSource | SnarkjsFile,
  output: string | URL | SnarkjsFile | { type: string },
  options?: Groth16Options | Record<string, unknown>,
): Promise<void> {
  const source = adoptSnarkjsFile(circuit, { isCopied: true }) ?? null;
  const given = { reduce: true, ...optionsOf(undefined, options), circuit: source };
  const settings = captureSettings(given, "wtns.calculate", sharedCopy);
  const [signals, write] = [captureInput(input), writerTo(output)];
  const file = await withController([settings.signal], ({ signal }) =>
    circuits.inTurn(signal, async () => {
      const opened = await keptCircuit(settings, signal);
      const scalars = await opened.witness(signals, {
        signal,
        reduce: settings.reduce,
        onLog: settings.onLog,
      });
      try {
        return toWtns(scalars, opened.prime);
      } finally {
        wipe(scalars);
      }
    }),
  );
  await write(file);
}

/** Reading a circuit costs little beside optimizing and compiling it, so it is known by its content. */
async function keptCircuit(settings: ProverSettings, signal: AbortSignal): Promise<Circuit> {
  const { circuit: source, circuitIntegrity: integrity, cache, stallMs, retries } = settings;
  const reading = { name: "The circuit", integrity, cache, stallMs, retries, signal };
  const module = isModule(source) ? source : sharedCopy(await readWhole(source, reading));
  const identity = [module, settings.mode, settings.optimizeCircuit];
  const { kept } = circuits;
  if (kept?.identity.every((each, i) => each === identity[i])) return kept.circuit;
  await circuits.drop();
  const circuit = await openCircuit(module, SNARKJS_ASSETS.bn254, { ...settings, signal, onLog: undefined });
  circuits.kept = { circuit, identity, dispose: () => circuit.dispose() };
  return circuit;
}

/** The values of a `.wtns` file. */
export async function exportJson(witness: FileSource | SnarkjsFile): Promise<bigint[]> {
  const source = adoptSnarkjsFile(witness, { isCopied: true });
  const { scalars } = await readWtns(locate(source, "The witness") as FileSource);
  const view = viewOf(scalars);
  const values = Array.from({ length: scalars.length / SCALAR_BYTES }, (_, i) =>
    readInteger(view, i * SCALAR_BYTES, SCALAR_BYTES),
  );
  wipe(scalars);
  return values;
}
