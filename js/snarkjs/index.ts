import { startEngine } from "../api/engine.ts";
import { SNARKJS_ASSETS } from "../curves/assets.ts";
import { MsmError } from "../errors.ts";
import { snarkjsCurveNamed } from "../files/curve-names.ts";
import { SNARKJS_CURVES, type SNARKJS_NAMES, type SnarkjsCurve } from "../manifest.ts";
import type { EngineInfo, EngineOptions, PairingEngine, Validation } from "../types.ts";
import type { FfCurve } from "./ffjavascript.ts";
import { intercept } from "./intercept.ts";
import { RenewingEngine } from "./renewing.ts";
import { EngineServer } from "./server.ts";

export interface AccelerateOptions extends EngineOptions {
  /** Default `"bn254"`, as in circom. The names that snarkjs gives the two curves are taken too. */
  curve?: SnarkjsCurve | (typeof SNARKJS_NAMES)[SnarkjsCurve];
  /**
   * Points that fail this check make a call reject. By default only a proof rejects, for a point off the curve, and
   * any other doubtful point gets snarkjs's own result. With `"none"` you vouch for the points.
   */
  validate?: Validation;
}

export interface Boost extends AsyncDisposable {
  /** MSMs served so far. */
  readonly calls: number;
  /** Transforms of the scalar field served so far. */
  readonly ffts: number;
  /** A ceremony's calls served so far: multiplications of many points, and transforms of points. */
  readonly batches: number;
  /** Calls that went to snarkjs's own code. The first one prints a warning with the cause. */
  readonly bypassed: number;
  /** The engine's backend, mode and threads. */
  readonly info: EngineInfo;
  /** Gives snarkjs its own code back and ends the engine. A proof that is under way goes on. */
  dispose(): Promise<void>;
}

/** The module, as `import * as snarkjs from "snarkjs"` gives it. `curves` came with 0.7.5. */
interface Snarkjs {
  groth16?: object;
  curves?: { getCurveFromName(name: string, options: { singleThread: boolean }): Promise<FfCurve> };
}

/**
 * Makes stock snarkjs compute its MSMs, FFTs and ceremonies on one curve here, until `dispose`.
 *
 * @param snarkjs The module. Its published types lack the part that is used, so it is checked when called.
 */
export async function accelerate(snarkjs: object, options: AccelerateOptions = {}): Promise<Boost> {
  const { curve: name = "bn254", validate, signal, ...engineOptions } = options;
  const curve = curveNamed(name);
  const { curves } = checked(snarkjs);

  const start = (more?: EngineOptions) =>
    startEngine<PairingEngine>(SNARKJS_ASSETS[curve], { ...engineOptions, ...more });
  const first = await start({ signal });
  const engine = new RenewingEngine(first, start);
  const server = new EngineServer(curve, engine, validate);

  let release: () => void;
  try {
    // An empty MSM refuses a bad `validate` now, rather than in the middle of a proof.
    await first.g1.msm(new Uint8Array(), new Uint8Array(), { format: "snarkjs", validate });
    // A single-threaded curve starts no workers, which would keep a Node process alive.
    release = intercept(server, await curves?.getCurveFromName(curve, { singleThread: true }));
  } catch (error) {
    await engine.dispose();
    throw error;
  }

  function dispose(): Promise<void> {
    release();
    return server.dispose();
  }

  return {
    get calls() {
      return server.counts.calls;
    },
    get ffts() {
      return server.counts.ffts;
    },
    get batches() {
      return server.counts.batches;
    },
    get bypassed() {
      return server.counts.bypassed;
    },
    get info() {
      return engine.info;
    },
    dispose,
    [Symbol.asyncDispose]: dispose,
  };
}

function curveNamed(name: string): SnarkjsCurve {
  const curve = snarkjsCurveNamed(name);
  if (curve) return curve;
  const names = SNARKJS_CURVES.map((each) => `"${each}"`).join(" or ");
  throw new MsmError("BAD_OPTION", `snarkjs has no curve "${name}". Use ${names}.`);
}

function checked(snarkjs: Snarkjs | undefined): Snarkjs {
  if (snarkjs?.groth16 || typeof snarkjs?.curves?.getCurveFromName === "function") return snarkjs;
  throw new MsmError(
    "BAD_OPTION",
    'accelerate needs the whole snarkjs module, 0.6 or later: import * as snarkjs from "snarkjs".',
  );
}
