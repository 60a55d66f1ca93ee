// The runner has no entry of its own, so these tests load its source as the bundles for Node have it.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { onTestFinished, vi } from "vitest";
import { openCircuit } from "../../js/witness/circuit.ts";
import { captureInput } from "../../js/witness/input.ts";
import { circuit, valuesOf } from "../circuits/index.ts";
import { PATIENT } from "../engine/support.ts";

vi.mock("../../js/platform/current.browser.ts", () => import("../../js/platform/current.node.ts"));
vi.mock("../../js/source/disk.browser.ts", () => import("../../js/source/disk.node.ts"));

export const workerPath = createRequire(import.meta.url).resolve("msm-wasm/worker.js");
export const [build] = readFileSync(workerPath, "utf8").match(/(?<=")[\w.-]+\+[0-9a-f]{8}(?=")/);
vi.stubGlobal("MSM_WASM_BUILD", build);

/** The orders of the curves' groups, from their specifications. */
export const ORDERS = {
  bn254: 21888242871839275222246405745257275088548364400416034343698204186575808495617n,
  "bls12-381": 0x73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001n,
};

/** Its `witness` takes an input as a user gives it. */
export async function openSource(source, options) {
  const assets = { worker: () => pathToFileURL(workerPath) };
  const runner = await openCircuit(source, assets, { mode: "inline", onLog() {}, ...PATIENT, ...options });
  const witness = runner.witness.bind(runner);
  runner.witness = async (input, callOptions) => witness(captureInput(input), callOptions);
  return runner;
}

/** One of tests/circuits, for the current test. `run` changes some of its input and gives the witness's values. */
export async function open(name, { curve, ...options } = {}) {
  const built = circuit(name, curve);
  const runner = await openSource(built.wasm, options);
  onTestFinished(() => runner.dispose());
  const run = async (changes, callOptions) =>
    valuesOf(await runner.witness({ ...built.input, ...changes }, callOptions));
  return { built, runner, run };
}
