import * as bls12381 from "../curves/bls12-381.ts";
import * as bn254 from "../curves/bn254.ts";
import { MsmError } from "../errors.ts";
import { GROUP_ORDERS, pointSizes, type SnarkjsCurve } from "../files/moduli.ts";
import type { EngineInfo, EngineOptions, Validation } from "../types.ts";
import type { FfBuffer, FfCurve, FfGroup } from "./ffjavascript.ts";
import { intercept } from "./intercept.ts";
import { multiExp } from "./multiexp.ts";

export interface AccelerateOptions extends EngineOptions {
  /** Default `"bn254"`, as in circom. The names that snarkjs gives the two curves are taken too. */
  curve?: SnarkjsCurve | "bn128" | "bls12381";
  /** Default `"curve"`, since snarkjs trusts its key. */
  validate?: Validation;
}

export interface Boost extends AsyncDisposable {
  /** MSMs served so far. */
  readonly calls: number;
  /** The engine's backend, mode and threads. */
  readonly info: EngineInfo;
  /** Gives snarkjs its own MSM back and ends the engine. A proof that is under way goes on. */
  dispose(): Promise<void>;
}

/** The module, as `import * as snarkjs from "snarkjs"` gives it. */
interface Snarkjs {
  curves: { getCurveFromName(name: string, options: { singleThread: boolean }): Promise<FfCurve> };
}

const ENTRIES = { bn254, "bls12-381": bls12381 };
const CURVE_NAMES = new Map<string, SnarkjsCurve>([
  ["bn254", "bn254"],
  ["bn128", "bn254"],
  ["bls12-381", "bls12-381"],
  ["bls12381", "bls12-381"],
]);

/**
 * Makes stock snarkjs compute its MSMs on one curve here, until `dispose`.
 *
 * @param snarkjs The module. Its published types lack the part that is used, so it is checked when called.
 */
export async function accelerate(snarkjs: object, options: AccelerateOptions = {}): Promise<Boost> {
  const { curve: name = "bn254", validate = "curve", ...engineOptions } = options;
  const curve = curveNamed(name);
  const { curves } = checked(snarkjs);

  const engine = await ENTRIES[curve].createEngine(engineOptions);
  const call = { format: "snarkjs", validate, reduce: true } as const;
  const running = new Set<Promise<unknown>>();
  let calls = 0;

  async function serve(group: FfGroup, bases: FfBuffer, scalars: FfBuffer): Promise<Uint8Array> {
    const ours = 2 * group.F.n8 === pointSizes(curve).g1 ? engine.g1 : engine.g2;
    const msm = (points: Uint8Array, part: Uint8Array) => ours.msm(points, part, call);
    const sum = multiExp(group, bases, scalars, { msm, order: GROUP_ORDERS[curve] });
    running.add(sum);
    const result = await sum.finally(() => running.delete(sum));
    calls++;
    return result;
  }

  let release: () => void;
  try {
    // An empty MSM refuses a bad `validate` now, rather than in the middle of a proof.
    await engine.g1.msm(new Uint8Array(), new Uint8Array(), call);
    // A single-threaded curve starts no workers, which would keep a Node process alive.
    release = intercept(await curves.getCurveFromName(curve, { singleThread: true }), curve, serve);
  } catch (error) {
    await engine.dispose();
    throw error;
  }

  async function dispose(): Promise<void> {
    release();
    await Promise.allSettled(running);
    await engine.dispose();
  }

  return {
    get calls() {
      return calls;
    },
    info: engine.info,
    dispose,
    [Symbol.asyncDispose]: dispose,
  };
}

function curveNamed(name: string): SnarkjsCurve {
  const curve = CURVE_NAMES.get(name);
  if (curve) return curve;
  throw new MsmError("BAD_OPTION", `snarkjs has no curve "${name}". Use "bn254" or "bls12-381".`);
}

function checked(snarkjs: Partial<Snarkjs> | undefined): Snarkjs {
  if (typeof snarkjs?.curves?.getCurveFromName === "function") return { curves: snarkjs.curves };
  throw new MsmError(
    "BAD_OPTION",
    'accelerate needs the whole snarkjs module, 0.7.5 or later: import * as snarkjs from "snarkjs".',
  );
}
