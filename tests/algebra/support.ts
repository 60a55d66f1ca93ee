import { onTestFinished } from "vitest";
import { BACKENDS, CURVES } from "../../js/manifest.ts";
import { CURVE_ENTRIES } from "../../tooling/curve-entries.ts";
import { MODES, PATIENT } from "../engine/support.ts";
import { isBuilt } from "../support/builds.ts";
import { full } from "../support/environment.ts";

export const start = async ({ curve = "bn254", ...options } = {}) =>
  (await CURVE_ENTRIES[curve]()).createEngine({ threads: 2, ...PATIENT, ...options });

export async function startForTest(options) {
  const engine = await start(options);
  onTestFinished(() => engine.dispose());
  return engine;
}

/** Every engine in the full run, and otherwise each curve, backend and mode once. */
export const matrix = CURVES.flatMap((curve) =>
  BACKENDS.flatMap((backend) => MODES.map((mode) => ({ curve, backend, mode }))),
)
  .filter(isBuilt)
  .filter(
    ({ curve, backend, mode }) =>
      full ||
      (curve === "bn254" && (backend === "fma" || mode === "inline")) ||
      (backend === "fma" && mode === "shared"),
  );

export const power = (base, exponent, r) =>
  [...exponent.toString(2)].reduce((result, bit) => (result ** 2n * base ** BigInt(bit)) % r, 1n);

export const evaluate = (coefficients, x, r) =>
  coefficients.reduceRight((sum, term) => (sum * x + term) % r, 0n);
