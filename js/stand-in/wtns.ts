import { readWtns } from "../files/wtns.ts";
import { sharedCopy } from "../groth16/kept-prover.ts";
import { captureSettings } from "../groth16/options.ts";
import { type Groth16Options, optionsOf } from "../groth16/snarkjs.ts";
import type { CircuitInput, CircuitSource } from "../groth16/types.ts";
import { readInteger } from "../input/bigint.ts";
import { SCALAR_BYTES } from "../input/scalars.ts";
import { locate } from "../source/file.ts";
import { adoptSnarkjsFile } from "../source/snarkjs.ts";
import type { FileSource, SnarkjsFile } from "../types.ts";
import { withController } from "../util/abort.ts";
import { viewOf, wipe } from "../util/bytes.ts";
import { captureInput } from "../witness/input.ts";
import { toWtns } from "../witness/wtns.ts";
import { circuits, keptCircuit } from "./kept-circuit.ts";
import { writerTo } from "./output.ts";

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
