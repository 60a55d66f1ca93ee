/** The circuit that calls of `wtns.calculate` share. */
import { SNARKJS_ASSETS } from "../curves/assets.ts";
import { Keeper } from "../groth16/keeper.ts";
import { sharedCopy } from "../groth16/kept-prover.ts";
import type { ProverSettings } from "../groth16/options.ts";
import { readWhole } from "../source/trusted.ts";
import { isModule } from "../start/assets.ts";
import { type Circuit, openCircuit } from "../witness/circuit.ts";

interface KeptCircuit {
  circuit: Circuit;
  /** What must be the same for another call to use it. */
  identity: unknown[];
  dispose(): Promise<void>;
}

export const circuits = /* @__PURE__ */ new Keeper<KeptCircuit>();

/** Reading a circuit costs little beside optimizing and compiling it, so it is known by its content. */
export async function keptCircuit(settings: ProverSettings, signal: AbortSignal): Promise<Circuit> {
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
